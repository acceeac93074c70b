// A whole game in one picture: everyone's path along the rooftops, turn by turn, with the battles and the wounds.

import { h } from "../../ui/dom.js";
import { say, text } from "../../ui/texts.js";
import { head, sign } from "./art.js";
import { SQUARES } from "./picture.js";

/** @typedef {import("./board.js").Table} Table @typedef {import("./picture.js").Turn} Turn */

const MOST_TURNS_NUMBERED = 12;

/** From 0 at the top to 1. @param {number} square */
const heightOf = (square) => (SQUARES.length - square) / (SQUARES.length - 1);

/** A line breaks where a wound moved its fighter. @param {Turn[]} history @param {number} seat */
function path(history, seat) {
  const legs = history.map(({ starts, squares }, turn) => {
    const [from, to] = [starts[seat], squares[seat]];
    return from && to ? `M${turn} ${heightOf(from)}L${turn + 1} ${heightOf(to)}` : "";
  });
  return h(`path.seat${seat}`, { d: legs.join("") });
}

/** @param {Table} table */
export function chart({ picture, cast }) {
  const { history, players } = picture;
  if (!history.length) return null;
  const seats = [...players.keys()];
  const firstTurn = picture.revealed - history.length + 1;
  /** @param {string} classes @param {number} turn @param {number | null} square @param {import("../../ui/dom.js").Child} mark */
  const point = (classes, turn, square, mark) =>
    square && h(`span.point${classes}`, { vars: { x: turn / history.length, y: heightOf(square) } }, mark);

  const step = Math.ceil(history.length / MOST_TURNS_NUMBERED);
  const turns = history.map(({ fighters }, index) =>
    h(
      "span.turn",
      { is: { battle: fighters.length } },
      fighters.length ? sign("swords") : index % step === 0 && firstTurn + index,
    ),
  );
  const wounds = history.flatMap(({ wounded, squares }, index) =>
    wounded.map((seat) => ({ seat, index, square: squares[seat] })),
  );
  const told = wounds.map(({ seat, index }) =>
    text("rest.chart.wound", { name: cast.names[seat], turn: firstTurn + index }),
  );
  const lines = h(
    "svg.paths",
    { viewBox: `0 0 ${history.length} 1`, preserveAspectRatio: "none" },
    seats.map((seat) => path(history, seat)),
  );
  return h(
    ".chart",
    { role: "img", "aria-label": [text("rest.chart"), ...told].join(" ") },
    h(
      "p.legend",
      null,
      h("span.grow", null, say("rest.chart")),
      sign("swords"),
      say("rest.chart.battle"),
      sign("heart-lost"),
      say("rest.chart.wounded"),
    ),
    h(".axis", null, h("span", null, SQUARES.length), h("span", null, 1)),
    h(
      ".plot",
      null,
      h(".turns", null, turns),
      h(
        ".points",
        null,
        lines,
        seats.map((seat) => point("", 0, history[0].starts[seat], head(seat))),
        wounds.map(({ seat, index, square }) =>
          point(`.wound.seat${seat}`, index + 1, square, sign("heart-lost")),
        ),
      ),
    ),
  );
}
