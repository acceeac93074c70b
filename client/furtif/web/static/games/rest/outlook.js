// What a picked move would lead to, if the others did not move.

import { h } from "../../ui/dom.js";
import { counted, listed, say } from "../../ui/texts.js";
import { RANKS } from "./cards.js";
import { SQUARES } from "./picture.js";

/** @typedef {P.Preview & {crosses: number[]}} Outlook */

/** In open mode, those who have played are known to move. @param {P.RestPlayer} player */
function destination({ shown, square }) {
  const named = shown ? RANKS.indexOf(shown[0]) + 1 : 0;
  return SQUARES.includes(named) ? named : square;
}

/** Rule 7: two players cross when they swap order, or end on one square. @param {P.RestView} view @param {P.Preview} preview @returns {Outlook} */
export function outlookOf(view, preview) {
  const from = view.players[view.seat ?? 0].square ?? 0;
  const crosses = [...view.players.keys()].filter((seat) => {
    const [start, end] = [view.players[seat].square, destination(view.players[seat])];
    if (seat === view.seat || start === null || end === null) return false;
    return view.showdown_in === 0 || end === preview.square || (from - start) * (preview.square - end) < 0;
  });
  return { ...preview, crosses };
}

/** @param {P.RestView} view @param {Outlook} outlook @param {import("../../ui/parts.js").Cast} cast */
export function outlookInWords(view, { square, momentum, ki, stealthy, crosses }, cast) {
  const isShowdown = view.showdown_in === 0;
  const move = say(momentum ? "rest.outlook.move" : "rest.outlook.stay", { square, momentum });
  const names = listed(crosses.map((seat) => cast.name(seat)));
  const follows = isShowdown
    ? say("rest.outlook.showdown")
    : crosses.length
      ? say("rest.outlook.crosses", { names })
      : say("rest.outlook.quiet", { cards: counted("rest.log.count", ki) });
  return [
    h("strong", null, move),
    " ",
    follows,
    stealthy && !isShowdown && [" ", h("strong.stealthy", null, say("rest.outlook.stealthy"))],
  ];
}
