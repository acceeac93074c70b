// The drawings of 4 Royaumes, from the files in art/. A browser fetches each file when it is first shown.

import { h } from "../../ui/dom.js";

/**
 * @typedef {P.KingdomView["id"]} Kingdom
 * @typedef {"ladder" | "tunnel" | "snow" | "lock" | "key" | "heart" | "star" | "combat" | "trial" | "luck"
 *   | "choice" | "bag" | "shield" | "fragment" | "back" | Kingdom} Glyph
 */

/** @param {string} file */
const address = (file) => new URL(`art/${file}.svg`, import.meta.url).href;

/** @param {string} classes @param {string} file @param {string} id */
const drawing = (classes, file, id) =>
  h(`svg${classes}`, { "aria-hidden": true, says: "" }, h("use", { href: `${address(file)}#${id}` }));

/** @param {Glyph} name */
export const glyph = (name) => drawing(".glyph", "glyphs", name);

/** @param {P.HeroView["id"]} hero */
export const figure = (hero) => drawing("", "heroes", hero);

/** @param {P.HeroView["id"]} hero */
export const portrait = (hero) => drawing(".portrait", "heroes", `${hero}-portrait`);

/** @param {Kingdom} kingdom */
export const landscape = (kingdom) => h("img.landscape", { src: address(kingdom), alt: "" });
