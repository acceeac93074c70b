// The editor's pages. Each has an address, so that Back and a reload do what they should.

import { go, replaceRoute, route } from "../net/route.js";
import { text } from "../ui/texts.js";
import { at, inWords, KINGDOMS } from "./draft.js";

/** @typedef {import("./draft.js").Path} Path */

/** @type {P.Tile["id"][]} */
export const CARDS = /** @type {any} */ ("0 1 2 3 4 5 6 7 8 9 10 11 12 jack queen king joker ace".split(" "));

const OF_HEROES = ["heroes", "solo", "duo", "start_items", "boxes", "sharing"];

/** @param {unknown} id @returns {id is P.KingdomView["id"]} */
export const isKingdom = (id) => KINGDOMS.some((each) => each === id);

/** The page that has a path's field: `coeur`, `coeur.7`, `items.key`, `heroes` or `story`. @param {Path} path */
export function pageOf([first, second, third]) {
  if (isKingdom(first)) return second === "cards" && third ? `${first}.${third}` : first;
  if (first === "items" || first === "bonuses") return second ? `${first}.${second}` : "gear";
  return OF_HEROES.includes(String(first)) ? "heroes" : first ? "story" : "";
}

/** @param {string} page */
const queryOf = (page) => (page ? `editor=${encodeURIComponent(page)}` : "editor");

/** @param {string} page */
export function openPage(page) {
  if (page === route.editor) return;
  go(queryOf(page));
  history.replaceState({ hasPageBehind: true }, "");
}

/** In place of this one. @param {string} page */
export function turnTo(page) {
  const { state } = history;
  replaceRoute(queryOf(page));
  history.replaceState(state, "");
}

/** @param {string} parent Where to go if the page was not opened from another. */
export const closePage = (parent) => (history.state?.hasPageBehind ? history.back() : turnTo(parent));

/** @param {string | number} id */
export const rankName = (id) =>
  Number.isNaN(Number(id)) ? text(`editor.rank.${id}`) : text("editor.rank", { number: id });

/** @param {Path} path A card's. */
export const cardName = (path) =>
  [text(`editor.kingdom.${path[0]}`), rankName(path[2]), inWords(at([...path, "title"]))]
    .filter(Boolean)
    .join(" · ");

/** @param {string} page */
export function pageName(page) {
  const [first, second] = page.split(".");
  if (isKingdom(first)) return second ? cardName([first, "cards", second]) : text(`editor.kingdom.${first}`);
  return second
    ? inWords(at([first, second, "name"])) || text("editor.page.gear")
    : text(`editor.page.${first || "story"}`);
}
