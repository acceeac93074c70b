// REST's drawings, from the sprite files in art/.

import { h } from "../../ui/dom.js";

/** @param {"fighters" | "signs" | "cards"} file @param {string} id */
export const sprite = (file, id) =>
  h("use", { href: `${new URL(`art/${file}.svg`, import.meta.url)}#${id}` });

/** A symbol scales itself to the element that shows it. @param {string} classes @param {import("../../ui/dom.js").Child} symbol */
const drawing = (classes, symbol) => h(`svg${classes}`, { "aria-hidden": true, says: "" }, symbol);

/** @param {number} seat @param {import("./picture.js").Pose} pose */
export const figure = (seat, pose) => drawing(".body", sprite("fighters", `fighter${seat}-${pose}`));

/** @param {number} seat */
export const head = (seat) => drawing(".head", sprite("fighters", `head${seat}`));

/** @param {"fire" | "spark" | "smoke" | "breath" | "slash" | "heart" | "heart-lost" | "eye" | "swords" | "shield"} name */
export const sign = (name) => drawing(`.sign.${name}`, sprite("signs", name));
