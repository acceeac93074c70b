// Cards, drawn. Stealth depends on the suit, so each of the four has its own colour, tint and large sign.

import { h, joined } from "../dom.js";
import { text } from "../texts.js";

/** @type {Record<string, string>} */
const SUITS = {
  S: "M12 1C9 6 2 9 2 14.500c0 4.5 6 6 9 2.5 0 3-1 5-3 6h8c-2-1-3-3-3-6 3 3.5 9 2 9-2.5C22 9 15 6 12 1z",
  H: "M12 22C8 17 1 13 1 8c0-6 8.5-8 11-1.5C14.5 0 23 2 23 8c0 5-7 9-11 14z",
  D: "M12 0q4 7 10 12-6 5-10 12Q8 17 2 12q6-5 10-12z",
  C: "M12 1a5 5 0 00-3.5 8.6A5 5 0 1011 17c0 3-1 5-3 6h8c-2-1-3-3-3-6a5 5 0 102.5-7.4A5 5 0 0012 1z",
};
/** @type {Record<string, string>} A feathered cap, a tiara and a crown. */
const FACES = {
  J: "M14 56q2-14 18-14 12 0 14 14zM34 42q2-12 16-13-2 11-13 14z",
  Q: "M13 56l-1-11q7 6 11 3l7-13 7 13q4 3 11-3l-1 11zM30 28a3 3 0 100 6 3 3 0 000-6",
  K: "M12 56l-2-19 11 8 9-13 9 13 11-8-2 19zM28.5 22h3v3h3v3h-3v5h-3v-5h-3v-3h3z",
};

/** @param {string} code */
export const rankOf = (code) => text("ranks").split(" ")["A23456789TJQK".indexOf(code[0])];

/** @param {string} code */
export function nameOf(code) {
  return text("web.card", { rank: text("web.ranks").split(" ")["A23456789TJQK".indexOf(code[0])], suit: text(`web.suit.${code[1]}`) });
}

/** @param {string} code @param {number} x @param {number} y @param {number} size */
const sign = (code, x, y, size) => h("path", { d: SUITS[code[1]], transform: `translate(${x} ${y}) scale(${size / 24})` });

/** @param {string} code @param {Record<string, any>} [props] */
export function card(code, props) {
  const face = FACES[code[0]];
  return h(
    `svg.card.suit${code[1]}`,
    { viewBox: "0 0 60 84", role: "img", "aria-label": nameOf(code), ...props },
    h("rect.paper", { x: 0.5, y: 0.5, width: 59, height: 83, rx: 6 }),
    h("text", { x: 5, y: 23 }, rankOf(code)),
    sign(code, 40, 7, 15),
    face ? [h("path.crown", { d: face }), sign(code, 20, 59, 20)] : sign(code, 11, 35, 38),
  );
}

export function cardBack() {
  return h(
    "svg.card.back",
    { viewBox: "0 0 60 84", "aria-hidden": true },
    h("rect.paper", { x: 0.5, y: 0.5, width: 59, height: 83, rx: 6 }),
    h("rect.frame", { x: 5, y: 5, width: 50, height: 74, rx: 3 }),
    h("path", { d: "M9 37c8-6 14-3 21-3s13-3 21 3c0 9-5 14-11 14-5 0-7-4-10-4s-5 4-10 4c-6 0-11-5-11-14zm7 3c2 4 6 5 10 3-2-4-6-5-10-3zm28 0c-4-2-8-1-10 3 4 2 8 1 10-3z", "fill-rule": "evenodd" }),
  );
}

/** Cards in a sentence. @param {readonly string[]} codes */
export function written(codes) {
  /** @param {string} code */
  const chip = (code) =>
    h(`span.chip.suit${code[1]}`, { role: "img", "aria-label": nameOf(code), says: nameOf(code) }, rankOf(code), h("svg", { viewBox: "0 0 24 24" }, sign(code, 0, 0, 24)));
  return joined(codes.map(chip), " ");
}
