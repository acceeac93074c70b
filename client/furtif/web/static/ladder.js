// The ladder, and the quick match that leads onto it.

import { h, redraw } from "./dom.js";
import { button, openDialog } from "./parts.js";
import { go, quickMatch } from "./route.js";
import { ask, session } from "./session.js";
import { say } from "./texts.js";

/** @typedef {import("./room.js").Room} Room */

const SHOWN_AT_HOME = 5;
/** @type {P.Rating[]} */
let ladder = [];

/** @param {string} [game] */
export async function fetchLadder(game) {
  ladder = (await ask("ladder", { game }, "all"))?.ladder ?? ladder;
  redraw();
}

/** @param {P.Rating} rating */
const isMine = (rating) => rating.player === session.welcome?.player;

/** @param {P.Rating[]} ratings */
function table(ratings) {
  const rows = ratings.map((each) => {
    const name = each.player === null ? say("ladder.house", { level: say(`level.${each.name}`) }) : [h("bdi", null, each.name), " ", each.program && h("span.tag.plain", null, say("room.program"))];
    return h("tr", { is: { mine: isMine(each) } }, h("td", null, each.rank), h("th", { scope: "row" }, name), [each.rating, each.games, each.wins].map((figure) => h("td", null, figure)));
  });
  const heads = ["ladder.rank", "ladder.player", "ladder.rating", "ladder.games", "ladder.wins"].map((key) => h("th", { scope: "col" }, say(key)));
  return h("table.ladder", null, h("thead", null, h("tr", null, heads)), h("tbody", null, rows));
}

export function ladderPanel() {
  const best = ladder.filter((each, index) => index < SHOWN_AT_HOME || isMine(each));
  const showAll = () => openDialog(() => say("ladder.title"), () => table(ladder));
  return h(
    "section.panel.stack",
    null,
    h("h2", null, say("ladder.title")),
    ladder.length ? table(best) : h("p.muted", null, say("ladder.empty")),
    best.length < ladder.length && button("", say("ladder.all"), showAll),
  );
}

/** After a rated game. @param {Room} room */
export function ratingLine({ info, me }) {
  const mine = info.options.rated && me && ladder.find(isMine);
  if (!mine) return null;
  const change = h(mine.change < 0 ? "span.harm" : "span.gain", null, `${mine.change < 0 ? "−" : "+"}${Math.abs(mine.change)}`);
  return h("p", null, say("ladder.yours", { rating: h("strong", null, mine.rating), change, rank: mine.rank }));
}

export const anotherOpponent = () => button("", say("match.another"), quickMatch);

/** A quick match with nobody to play yet. @param {Room} room */
export function seeking(room) {
  const levels = session.welcome?.games?.[room.info.game]?.levels ?? [];
  const bots = levels.map((level) => button(".grow", say(`level.${level}`), () => room.ask("add_bot", { level })));
  return h(
    "main.gate",
    null,
    h("section.panel.stack", null, h("h2", null, say("match.looking")), h("p", null, say("match.nobody")), h("h3", null, say("match.bot")), h(".row", null, bots), button("", say("do.back"), () => go())),
  );
}
