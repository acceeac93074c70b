// The sentences under the rooftops: what has just happened, and why.

import { h } from "../../ui/dom.js";
import { listed, say } from "../../ui/texts.js";

/** @typedef {import("./board.js").Table} Table */

/** Where the lines do not all fit, the lesser ones give way. @param {HTMLElement} element */
function fit(element) {
  const measured = `${element.textContent} ${innerWidth} ${innerHeight}`;
  if (element.dataset.measured === measured) return;
  element.dataset.measured = measured;
  const lesser = [".before", ".after"].flatMap((line) => [...element.querySelectorAll(line)]);
  for (const line of lesser) line.removeAttribute("hidden");
  for (const line of lesser) line.toggleAttribute("hidden", element.scrollHeight > element.clientHeight);
}

/** @param {Table} table */
function timeOuts({ picture, cast }) {
  const seats = [...new Set(picture.late.map(({ seat }) => seat))];
  if (cast.me !== null && seats.includes(cast.me)) return cast.does("room.timeout", cast.me);
  return seats.length > 0 && say("room.timeout", { name: listed(seats.map((seat) => cast.name(seat))) });
}

/** @param {Table} table */
export function caption(table) {
  const { before, headline, after } = table.picture.caption;
  const aside = table.falseStart ? say("rest.false_start") : timeOuts(table);
  return [
    h(".asides", null, aside && h("p.aside", null, aside)),
    h(
      ".caption",
      { after: fit },
      before && h("p.before", null, before()),
      headline && h("p.headline", null, headline()),
      after && h("p.after", null, after()),
    ),
  ];
}
