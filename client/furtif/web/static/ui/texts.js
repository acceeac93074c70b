// The catalogue that the terminal uses too. A key's variants, such as `key.you` or `key.one`, fall back on it.

import { saved } from "../net/saved.js";
import { joined, redraw, spoken } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */

/** @type {Record<string, string>} */
let catalogue = {};
/** @type {"en" | "fr"} */
export let language = "en";

const ASK_AGAIN_AFTER = 1000;

function wantedLanguage() {
  const wishes = [saved.language, ...navigator.languages].map((each) => each.slice(0, 2));
  return wishes.find((each) => each === "fr" || each === "en") ?? "en";
}

/** During an outage it waits for the server, unless another language is chosen meanwhile. @returns {Promise<void>} */
export async function loadTexts() {
  const wanted = wantedLanguage();
  const read = (/** @type {Response} */ response) => (response.ok ? response.json() : null);
  const texts = await fetch(new URL(`../${wanted}.json`, import.meta.url))
    .then(read)
    .catch(() => null);
  if (!texts) await new Promise((resolve) => setTimeout(resolve, ASK_AGAIN_AFTER));
  if (wanted !== wantedLanguage()) return;
  if (!texts) return loadTexts();
  // After an upgrade the catalogue is newer than this code, and may have dropped a text that it still shows.
  catalogue = { ...catalogue, ...texts };
  document.documentElement.lang = document.documentElement.dataset.language = language = wanted;
  redraw();
}

/** French puts a space before some signs, and a line must not break there. @param {string} words */
const typeset = (words) => words.replace(/ ([:;?!»])/g, "\u00a0$1").replaceAll("« ", "«\u00a0");

/** @param {string} key */
export const has = (key) => key in catalogue;

/** @param {string} key @param {Record<string, Child>} [values] @param {string | false | null} [variant] @returns {Child[]} */
export function say(key, values = {}, variant) {
  const template = catalogue[`${key}.${variant}`] ?? catalogue[key] ?? key;
  return typeset(template)
    .split(/\{(\w+)\}/)
    .map((part, index) => (index % 2 ? values[part] : part));
}

/** As `say`, for an attribute. @param {Parameters<typeof say>} what */
export const text = (...what) => spoken(say(...what));

/** @param {number} count */
export const plural = (count) => (count === 1 || (count === 0 && language === "fr") ? "one" : null);

/** @param {string} key @param {number} count */
export const counted = (key, count) => say(key, { count }, plural(count));

/** @param {Child[]} items @returns {Child} */
export function listed(items) {
  return items.length < 2
    ? items
    : say("and", { first: joined(items.slice(0, -1), ", "), last: items.at(-1) });
}

/** A pack's own words. @param {P.Name | null | undefined} wording */
export const pick = (wording) => typeset(wording?.[language] ?? "");

/** @param {{code: string, message: string}} refusal */
export function failure({ code, message }) {
  return catalogue[`error.${code}`] ?? catalogue[`cause.${code}`] ?? message;
}
