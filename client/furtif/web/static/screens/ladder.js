// The ladder, and the quick match and the challenge that lead onto it.

import { send } from "../net/challenges.js";
import { isHome, replaceRoute } from "../net/route.js";
import { latest, save } from "../net/saved.js";
import { ask, session } from "../net/session.js";
import { ratingOf } from "../ui/challenges.js";
import { h, redraw } from "../ui/dom.js";
import { notificationOffer } from "../ui/notifications.js";
import { button, choice, closeDialog, oneField, openDialog } from "../ui/parts.js";
import { say, text } from "../ui/texts.js";
import { submit } from "./gate.js";
import { leaveQuietly } from "./going.js";
import { onceNamed } from "./home.js";

/** @typedef {import("../net/room.js").Room} Room @typedef {"people" | "programs" | null} Only */

const SHOWN_AT_HOME = 5;
const RIVALS_SHOWN = 5;
const ASK_AGAIN_AFTER = 10_000;
/** @type {Only} */
let only = null;
/** @type {P.Rating[]} */
let ladder = [];
let retry = 0;

/** @type {WeakMap<Room, {digest: string, rating: P.Rating}>} The player's own, fetched after that game ended. */
const ratingsAfter = new WeakMap();

/** For the home page. The server says when it has changed, and it is fetched again. */
export async function fetchLadder() {
  if (!isHome()) return;
  const asked = only;
  const fetched = (await ask("ladder", { only, follow: true }, "all"))?.ladder;
  clearTimeout(retry);
  if (!fetched) retry = setTimeout(fetchLadder, ASK_AGAIN_AFTER);
  else if (asked === only) ladder = fetched;
  redraw();
}

/** On each state. @param {Room} room @param {boolean} isShown */
export async function followRating(room, isShown) {
  const { proof, events, seat } = room.state;
  const hasJustEnded = events.length > 0;
  if (!proof || !room.info.rated || seat === null || !(hasJustEnded || isShown)) return;
  const { digest } = proof;
  if (ratingsAfter.get(room)?.digest === digest) return;
  const rating = (await ask("ladder", { game: room.info.game }, "all"))?.ladder?.find(isMine);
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
      h("td", null, each.rating, each.provisional && h("abbr", { title: text("ladder.provisional") }, "?")),
      [each.games, each.wins].map((figure) => h("td", null, figure)),
    );
  });
  const heads = ["ladder.rank", "ladder.player", "ladder.rating", "ladder.games", "ladder.wins"].map((key) =>
    h("th", { scope: "col" }, say(key)),
  );
  if (!ratings.length) return h("p.muted", null, say("ladder.empty", {}, only));
  return [
    h("table.ladder", null, h("thead", null, h("tr", null, heads)), h("tbody", null, rows)),
    ratings.some((each) => each.provisional) && h("p.muted", null, say("ladder.provisional.help")),
  ];
}

function whoIsShown() {
  /** @type {[Only, import("../ui/dom.js").Child][]} */
  const kinds = [
    [null, say("ladder.everybody")],
    ["people", say("ladder.people")],
    ["programs", say("ladder.programs")],
  ];
  /** @param {Only} kind */
  const choose = (kind) => {
    only = kind;
    fetchLadder();
  };
  return (
    (only || ladder.length > 0) && choice(h("span.unseen", null, say("ladder.show")), only, kinds, choose)
  );
}

/** Those of the ladder who are connected are one tap away, the nearest in rating first. */
async function askWhomToChallenge() {
  const reply = await ask("ladder", { only }, "all");
  const { ladder: rows, online } = reply ?? {};
  /** @param {P.Rating} each */
  const gap = (each) => Math.abs(each.rating - (rows?.find(isMine)?.rating ?? 0));
  const rivals = (rows ?? [])
    .filter((each) => online?.includes(each.player ?? "") && !isMine(each))
    .sort((a, b) => gap(a) - gap(b))
    .slice(0, RIVALS_SHOWN);
  /** @param {Parameters<typeof send>[0]} whom */
  const challenge = async (whom) => (await send(whom)) && closeDialog();
  /** @param {P.Rating} each */
  const rival = (each) =>
    button(
      ".rival",
      [
        h("bdi", null, each.name),
        h("span.muted", null, each.program && [say("room.program"), " · "], ratingOf(each)),
      ],
      () => challenge({ player: each.player ?? "" }),
    );
  const field = { maxlength: 100, spellcheck: "false", autocorrect: "off" };
  const body = () => {
    const { name, player } = session.welcome ?? {};
    const handle = [h("strong", null, h("bdi", null, name)), ` #${player?.slice(0, 4)}`];
    return [
      h("p", null, say("challenge.help")),
      oneField("rival", "challenge.name", field, submit("challenge.send", ".primary"), (name) =>
        challenge({ name }),
      ),
      rivals.length > 0 && [h("h3", null, say("challenge.here")), rivals.map(rival)],
      h("p.muted", null, say("challenge.known_as", { name: handle })),
    ];
  };
  openDialog(() => say("challenge.title"), body);
}

export function ladderPanel() {
  const best = ladder.filter((each, index) => index < SHOWN_AT_HOME || isMine(each));
  const showAll = () =>
    openDialog(
      () => say("ladder.title"),
      () => [whoIsShown(), table(ladder)],
    );
  return h(
    "section.panel.stack",
    null,
    h("h2", null, say("ladder.title")),
    whoIsShown(),
    table(best),
    best.length < ladder.length && button("", say("ladder.all"), showAll),
    button("", say("challenge.title"), () => onceNamed("challenge.title", "do.confirm", askWhomToChallenge)),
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
  const { rating, rank, provisional } = after.rating;
  const values = { rating: h("strong", null, rating), change: figure, rank };
  const isCapped = digest === after.digest && !change && room.state.result?.winners.includes(room.seat ?? -1);
  return [
    h(
      "p",
      null,
      say("ladder.yours", values, digest !== after.digest && "plain"),
      provisional && h("span.muted", null, " · ", say("ladder.provisional")),
    ),
    isCapped && h("p.muted", null, say("ladder.capped")),
  ];
}

/** A quick match, or a challenge's room, with nobody to play yet. @param {Room} room */
export function seeking(room) {
  const levels = session.welcome?.games?.[room.info.game]?.levels ?? [];
  const bots = levels.map((level) =>
    button(".grow", say(`level.${level}`), () => room.ask("add_bot", { level })),
  );
  const stop = async () => (await leaveQuietly(room)) && replaceRoute("");
  const name = room.info.awaited && h("strong", null, h("bdi", null, room.info.awaited));
  return h(
    "main.gate",
    null,
    h(
      "section.panel.stack",
      null,
      h("h2", null, say(name ? "challenge.accepted" : "match.looking")),
      h("p", null, name ? say("challenge.awaited", { name }) : say("match.nobody")),
      h("p.muted", null, say("room.is_rated")),
      notificationOffer(room),
      !name && [h("h3", null, say("match.bot")), h(".row", null, bots)],
      button("", say(name ? "challenge.stop" : "match.stop"), stop),
    ),
  );
}
