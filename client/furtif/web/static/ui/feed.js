// A list that follows its newest line, unless the reader has scrolled back.

import { h } from "./dom.js";
import { text } from "./texts.js";

/** In pixels from the end. */
const SCROLLED_BACK = 60;

/** @param {string} label @param {import("./dom.js").Child[]} lines @param {unknown} newest */
export function feed(label, lines, newest) {
  /** @param {HTMLElement} list */
  const after = (list) => {
    if (list.dataset.newest !== String(newest) && !list.dataset.back) list.scrollTop = list.scrollHeight;
    list.dataset.newest = String(newest);
  };
  /** @param {{target: HTMLElement}} event */
  const onscroll = ({ target }) => {
    target.dataset.back =
      target.scrollHeight - target.scrollTop - target.clientHeight > SCROLLED_BACK ? "yes" : "";
  };
  return h("ol.feed", { key: label, tabindex: 0, "aria-label": text(label), after, onscroll }, lines);
}
