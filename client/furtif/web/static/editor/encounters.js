// The groups of fields that cards, options, outcomes of luck and endings share.

import { say } from "../ui/texts.js";
import { at, inWords } from "./draft.js";
import { entries, hint, oneOf, stepper, textField, wayOn } from "./fields.js";
import { answerList, gearList } from "./pickers.js";

/** @typedef {import("./draft.js").Path} Path */

const MOST_OUTCOMES = 6;
const MOST_FRAGMENTS = 3;

export const HEROES = ["alec", "mia"];
export const RARE_CONDITIONS = ["needs_one_of", "needs_xp", "needs_fragments", "needs_choice", "needs_hero"];
export const CONDITIONS = ["needs", "spends", ...RARE_CONDITIONS];

/** @param {string} id */
export const usualName = (id) => id[0].toUpperCase() + id.slice(1);

/** @param {string} id */
export const heroName = (id) => inWords(at(["heroes", id, "name"])) || usualName(id);

/** @param {string} key */
const explained = (key) => [say(`editor.${key}`), hint(`editor.${key}.help`)];

/** @param {Path} path */
export const rewards = (path) => [
  stepper([...path, "heal"], explained("heal"), { sign: "heart" }),
  stepper([...path, "xp"], explained("xp"), { sign: "star" }),
  gearList([...path, "items"], "editor.items"),
];

/** @param {Path} path */
export const effects = (path) => [
  stepper([...path, "combat"], explained("combat"), { sign: "combat" }),
  stepper([...path, "trial"], explained("trial"), { sign: "trial" }),
  rewards(path),
];

/** @param {Path} path */
export const itemConditions = (path) => [
  gearList([...path, "needs"], "editor.needs"),
  gearList([...path, "spends"], "editor.spends"),
];

/** @param {Path} path */
export const rareConditions = (path) => [
  gearList([...path, "needs_one_of"], "editor.needs_one_of"),
  stepper([...path, "needs_xp"], say("editor.needs_xp"), { sign: "star" }),
  stepper([...path, "needs_fragments"], say("editor.needs_fragments"), {
    sign: "fragment",
    most: MOST_FRAGMENTS,
  }),
  answerList([...path, "needs_choice"]),
  oneOf([...path, "needs_hero"], "editor.needs_hero", [
    ["", say("editor.anybody")],
    ["alec", heroName("alec")],
    ["mia", heroName("mia")],
  ]),
];

/** A text, and when it is the one that is told. @param {Path} path */
export const variant = (path) => [
  textField([...path, "text"], "editor.text", { isLong: true }),
  gearList([...path, "needs"], "editor.needs"),
  gearList([...path, "lacks"], "editor.lacks"),
  rareConditions(path),
];

/** @param {Path} path */
const outcome = (path) => [
  textField([...path, "text"], "editor.text", { isLong: true }),
  effects(path),
  gearList([...path, "lose_items"], "editor.lose_items"),
  wayOn(path, "editor.then", ["to_start"]),
];

/** @param {Path} path */
export const luck = (path) => [
  hint("editor.luck.help"),
  entries([...path, "luck"], "outcome", MOST_OUTCOMES, outcome),
];
