// The ladder, and the quick match that leads onto it.

import { replaceRoute } from "../net/route.js";
import { latest, save } from "../net/saved.js";
import { ask, session } from "../net/session.js";
import { h, redraw } from "../ui/dom.js";
import { notificationOffer } from "../ui/notifications.js";
import { button, openDialog } from "../ui/parts.js";
import { say } from "../ui/texts.js";
import { leaveQuietly } from "./going.js";

/** @typedef {import("../net/room.js").Room} Room */

const SHOWN_AT_HOME = 5;
/** @type {P.Rating[]} */
let ladder = [];

/** @type {WeakMap<Room, {digest: string, rating: P.Rating}>} The player's own, fetched after that game ended. */
const ratingsAfter = new WeakMap();

/** Returns null if it could not be had. @param {string} [game] */
export async function fetchLadder(game) {
  const fetched = (await ask("ladder", { game }, "all"))?.ladder ?? null;
  ladder = fetched ?? ladder;
  redraw();
  return fetched;
}

/** On each state. @param {Room} room @param {boolean} isShown */
export async function followRating(room, isShown) {
  const { proof, events, seat } = room.state;
  const hasJustEnded = events.length > 0;
  if (!proof || !room.info.rated || seat === null || !(hasJustEnded || isShown)) return;
  const { digest } = proof;
  if (ratingsAfter.get(room)?.digest === digest) return;
  const rating = (await fetchLadder(room.info.game))?.find(isMine);
  if (!rating) return;
  if (hasJustEnded) save({ lastRated: { digest, change: rating.change } });
  ratingsAfter.set(room, { digest, rating });
  redraw();
}

/** @param {P.Rating} rating */
const isMine = (rating) => rating.player === session.welcome?.player;

/** @param {P.Rating[]} ratings */
function table(ratings) {
  const rows = ratings.map((each) => {
    const name =
      each.player === null
        ? say("ladder.house", { level: say(`level.${each.name}`) })
        : [h("bdi", null, each.name), " ", each.program && h("span.tag.plain", null, say("room.program"))];
    return h(
      "tr",
      { is: { mine: isMine(each) } },
      h("td", null, each.rank),
      h("th", { scope: "row" }, name),
      [each.rating, each.games, each.wins].map((figure) => h("td", null, figure)),
    );
  });
  const heads = ["ladder.rank", "ladder.player", "ladder.rating", "ladder.games", "ladder.wins"].map((key) =>
    h("th", { scope: "col" }, say(key)),
  );
  return h("table.ladder", null, h("thead", null, h("tr", null, heads)), h("tbody", null, rows));
}

export function ladderPanel() {
  const best = ladder.filter((each, index) => index < SHOWN_AT_HOME || isMine(each));
  const showAll = () =>
    openDialog(
      () => say("ladder.title"),
      () => table(ladder),
    );
  return h(
    "section.panel.stack",
    null,
    h("h2", null, say("ladder.title")),
    ladder.length ? table(best) : h("p.muted", null, say("ladder.empty")),
    best.length < ladder.length && button("", say("ladder.all"), showAll),
  );
}

/** After a rated game. A change is shown only if it is known to be this game's. @param {Room} room */
export function ratingLine(room) {
  const after = ratingsAfter.get(room);
  if (!after || after.digest !== room.state.proof?.digest) return null;
  const { digest, change } = latest("lastRated");
  const figure = h(
    change < 0 ? "span.harm" : "span.gain",
    null,
    `${change < 0 ? "−" : "+"}${Math.abs(change)}`,
  );
  const values = { rating: h("strong", null, after.rating.rating), change: figure, rank: after.rating.rank };
  return h("p", null, say("ladder.yours", values, digest !== after.digest && "plain"));
}

/** A quick match with nobody to play yet. @param {Room} room */
export function seeking(room) {
  const levels = session.welcome?.games?.[room.info.game]?.levels ?? [];
  const bots = levels.map((level) =>
    button(".grow", say(`level.${level}`), () => room.ask("add_bot", { level })),
  );
  const stop = async () => (await leaveQuietly(room)) && replaceRoute("");
  return h(
    "main.gate",
    null,
    h(
      "section.panel.stack",
      null,
      h("h2", null, say("match.looking")),
      h("p", null, say("match.nobody")),
      h("p.muted", null, say("room.is_rated")),
      notificationOffer(room),
      h("h3", null, say("match.bot")),
      h(".row", null, bots),
      button("", say("match.stop"), stop),
    ),
  );
}
