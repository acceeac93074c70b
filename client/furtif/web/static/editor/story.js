// What belongs to the whole adventure: its story and endings, and its heroes.

import { h } from "../ui/dom.js";
import { choice } from "../ui/parts.js";
import { say, text } from "../ui/texts.js";
import { at, draft, listAt, set, setBilingual } from "./draft.js";
import { HEROES, heroName, usualName, variant } from "./encounters.js";
import { entries, fold, hint, stepper, textField } from "./fields.js";
import { gearList, oneBonus } from "./pickers.js";

/** @typedef {import("./draft.js").Path} Path @typedef {import("./editor.js").Page} Page */

const MOST_ENDINGS = 8;
const MOST_BOXES = 30;
const MOST_HEARTS = 30;
const MOST_XP = 99;

/** @returns {Page} */
export function storyPage() {
  /** @param {Path} path */
  const ending = (path) => [textField([...path, "title"], "editor.card_title"), variant(path)];
  const body = [
    textField(["title"], "editor.adventure_title"),
    textField(["credit"], "editor.credit", { isLong: true, placeholder: text("editor.credit.example") }),
    textField(["text"], "editor.beginning", { isLong: true }),
    textField(["ending"], "editor.ending", { isLong: true }),
    fold(
      "editor.endings",
      [],
      ["endings"],
      [hint("editor.endings.help"), entries(["endings"], "ending", MOST_ENDINGS, ending)],
    ),
    choice(
      say("editor.languages"),
      draft.isBilingual,
      [
        [false, say("editor.languages.single")],
        [true, say("editor.languages.both")],
      ],
      setBilingual,
    ),
    hint("editor.languages.help"),
  ];
  return { title: text("editor.page.story"), parent: "", body };
}

/** @param {string} name @param {import("../ui/dom.js").Child[]} fields */
const group = (name, ...fields) =>
  h(".entry.stack", { role: "group", "aria-label": name }, h("strong", null, name), fields);

/** @returns {Page} */
export function heroesPage() {
  const hearts = ["solo", "duo"].map((party) =>
    group(
      text(`editor.${party}`),
      ["start", "max"].map((key) =>
        stepper([party, key], say(`editor.hearts.${key}`), { sign: "heart", least: 1, most: MOST_HEARTS }),
      ),
    ),
  );
  const heroes = HEROES.map((id) =>
    group(
      heroName(id),
      textField(["heroes", id, "name"], "editor.name", { placeholder: usualName(id) }),
      oneBonus(["heroes", id, "bonus"], "editor.hero_bonus"),
    ),
  );
  /** @param {Path} path */
  const box = (path) => [
    stepper([...path, "xp"], say("editor.needs_xp"), { sign: "star", least: 1, most: MOST_XP }),
    gearList([...path, "choose"], "editor.box.choose", "bonuses"),
  ];
  const nextBox = { xp: Math.min((listAt(["boxes"]).at(-1)?.xp ?? 0) + 3, MOST_XP) };
  const body = [
    gearList(["start_items"], "editor.start_items"),
    hearts,
    heroes,
    choice(
      say("editor.sharing"),
      at(["sharing"]) ?? "ask",
      ["ask", "fair"].map((each) => [each, say(`editor.sharing.${each}`)]),
      (value) => set(["sharing"], value),
    ),
    fold("editor.boxes", [], ["boxes"], entries(["boxes"], "box", MOST_BOXES, box, nextBox), "star"),
  ];
  return { title: text("editor.page.heroes"), parent: "", body };
}
