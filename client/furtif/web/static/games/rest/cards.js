// Cards, drawn. Stealth depends on the suit, so each of the four has its own colour, tint and large sign.

import { h, joined } from "../../ui/dom.js";
import { text } from "../../ui/texts.js";
import { sprite } from "./art.js";

export const RANKS = "A23456789TJQK";

/** @type {Record<string, string>} In a box of 24. */
const SUITS = {
  S: "M12 1C9 6 2 9 2 14.5c0 4.5 6 6 9 2.5 0 3-1 5-3 6h8c-2-1-3-3-3-6 3 3.5 9 2 9-2.5C22 9 15 6 12 1z",
  H: "M12 22C8 17 1 13 1 8c0-6 8.5-8 11-1.5C14.5 0 23 2 23 8c0 5-7 9-11 14z",
  D: "M12 0q4 7 10 12-6 5-10 12Q8 17 2 12q6-5 10-12z",
  C: "M12 1a5 5 0 00-3.5 8.6A5 5 0 1011 17c0 3-1 5-3 6h8c-2-1-3-3-3-6a5 5 0 102.5-7.4A5 5 0 0012 1z",
};

/** @param {string} code */
export const rankOf = (code) => text("ranks").split(" ")[RANKS.indexOf(code[0])];

/** @param {string} code */
function nameOf(code) {
  const rank = text("web.ranks").split(" ")[RANKS.indexOf(code[0])];
  return text("web.card", { rank, suit: text(`web.suit.${code[1]}`) });
}

/** As the server sorts a hand. @param {string[]} codes */
export function inHandOrder(codes) {
  /** @param {string} code */
  const place = (code) => 4 * RANKS.indexOf(code[0]) + "SHDC".indexOf(code[1]);
  return [...codes].sort((a, b) => place(a) - place(b));
}

/** @param {string} code @param {number} x @param {number} y @param {number} size */
function suit(code, x, y, size) {
  return h("path", { d: SUITS[code[1]], transform: `translate(${x} ${y}) scale(${size / 24})` });
}

/** @param {string} code @param {number} height @param {import("../../ui/dom.js").Child[]} marks */
function paper(code, height, ...marks) {
  const props = { key: code, viewBox: `0 0 60 ${height}`, role: "img", "aria-label": nameOf(code) };
  const sheet = h("rect.paper", { x: 0.5, y: 0.5, width: 59, height: height - 1, rx: 6 });
  return h(`svg.card.suit${code[1]}`, props, sheet, marks);
}

/** @param {string} code */
export function card(code) {
  const rank = h("text", { x: 4, y: 26 }, rankOf(code));
  const middle = "JQK".includes(code[0]) ? sprite("cards", code[0]) : suit(code, 10, 37, 40);
  return paper(code, 84, rank, suit(code, code[0] === "T" ? 37 : 30, 7, 19), middle);
}

/** A square card, for a hand that needs several rows. @param {string} code */
export function tile(code) {
  return paper(code, 60, h("text", { x: 5, y: 27 }, rankOf(code)), suit(code, 6, 31, 25));
}

export const cardBack = () =>
  h("svg.card.back", { viewBox: "0 0 60 84", "aria-hidden": true }, sprite("cards", "back"));

/** Cards in a sentence. @param {readonly string[]} codes */
export function written(codes) {
  const chips = codes.map((code) => {
    const props = { role: "img", "aria-label": nameOf(code), says: nameOf(code) };
    return h(
      `span.chip.suit${code[1]}`,
      props,
      rankOf(code),
      h("svg", { viewBox: "0 0 24 24" }, suit(code, 0, 0, 24)),
    );
  });
  return joined(chips, " ");
}
