// One card: as it will look, and its form. What most cards have comes first, and the rest is folded.

import { preview } from "../games/royaumes/cards.js";
import { h } from "../ui/dom.js";
import { button, confirm, icon, openDialog } from "../ui/parts.js";
import { say, text } from "../ui/texts.js";
import { checked, problemsUnder, remarks } from "./checking.js";
import { at, inWords, isEmpty, listAt, set } from "./draft.js";
import {
  CONDITIONS,
  effects,
  HEROES,
  heroName,
  itemConditions,
  luck,
  RARE_CONDITIONS,
  rareConditions,
  rewards,
  variant,
} from "./encounters.js";
import { entries, fold, hint, plainField, stepper, textField, toggle, wayOn } from "./fields.js";
import { gearList, helpers, remember } from "./pickers.js";
import { CARDS, closePage, rankName, turnTo } from "./places.js";

/** @typedef {import("./draft.js").Path} Path @typedef {P.KingdomView["id"]} Kingdom */

const MOST_OPTIONS = 4;
const MOST_TEXTS = 4;

/** As the server last filled it in, with the words that were typed since. @param {Kingdom} kingdom @param {P.Tile["id"]} id @returns {P.AdventureCard} */
export function shownCard(kingdom, id) {
  const [typed, filled] = [at([kingdom, "cards", id]), checked.preview.cards[kingdom]?.[id]];
  /** @param {string} words */
  const both = (words) => ({ en: words, fr: words });
  if (!typed && filled) return filled;
  return {
    ...filled,
    title: both(inWords(typed?.title) || "…"),
    text: both(inWords(typed?.text)),
    emblem: [...(typed?.emblem ?? "")].slice(0, 4).join(""),
  };
}

/** @param {Path} path */
function condition(path) {
  const otherwise = [...path, "otherwise"];
  const canFail = [...CONDITIONS, "otherwise"].some((key) => !isEmpty(at([...path, key])));
  const failure = canFail && [
    wayOn(otherwise, "editor.otherwise", ["back", "to_start", "go_on"]),
    stepper([...otherwise, "lose"], say("editor.lose"), { sign: "heart" }),
    gearList([...otherwise, "lose_items"], "editor.lose_items"),
    remarks(problemsUnder(otherwise)),
  ];
  return [
    itemConditions(path),
    fold("editor.rare_conditions", path, RARE_CONDITIONS, rareConditions(path)),
    failure && h(".entry.stack", null, failure),
  ];
}

/** @param {Path} path */
function option(path) {
  const isRemembered = Boolean(at([...path, "remember"]));
  const flip = () => (isRemembered ? set([...path, "remember"], "") : remember(path));
  return [
    textField([...path, "label"], "editor.label", { placeholder: text("editor.label.example") }),
    effects(path),
    wayOn(path, "editor.then", ["back", "to_start"]),
    fold("editor.option.condition", path, CONDITIONS, [itemConditions(path), rareConditions(path)], "lock"),
    fold("editor.luck", path, ["luck"], luck(path), "luck"),
    fold(
      "editor.more",
      path,
      ["text", "helped_by", "lose_items", "remember"],
      [
        textField([...path, "text"], "editor.option.text", { isLong: true }),
        helpers([...path, "helped_by"]),
        gearList([...path, "lose_items"], "editor.lose_items"),
        button(".toggle", say("editor.remember"), flip, { "aria-pressed": isRemembered }),
      ],
    ),
  ];
}

/** @param {Path} path */
function more(path) {
  const ofHeroes = HEROES.map((hero) =>
    h(
      ".entry.stack",
      { key: hero, role: "group", "aria-label": heroName(hero) },
      h("strong", null, say("editor.only_for", { name: heroName(hero) })),
      effects([...path, "for_hero", hero]),
    ),
  );
  const texts = entries([...path, "texts"], "variant", MOST_TEXTS, variant);
  return [
    helpers([...path, "helped_by"]),
    gearList([...path, "lose_items"], "editor.lose_items"),
    wayOn(path, "editor.then", ["to_start"]),
    fold("editor.for_hero", path, ["for_hero"], ofHeroes),
    fold("editor.apart", path, ["apart"], [hint("editor.apart.help"), rewards([...path, "apart"])]),
    fold("editor.texts", path, ["texts"], [hint("editor.texts.help"), texts]),
  ];
}

/** @param {Path} path */
function form(path) {
  const choices = [...path, "choices"];
  const options = listAt(choices).length
    ? entries(choices, "option", MOST_OPTIONS, option)
    : button(".add", [icon("plus"), say("editor.choice.start")], () => set(choices, [{}, {}]));
  const erase = () => confirm("editor.sure.erase", "editor.erase", () => set(path, undefined));
  return [
    ["0", "ace"].includes(String(path[2])) && hint(`editor.about.${path[2]}`),
    h(
      ".naming",
      null,
      h(".stack", null, textField([...path, "title"], "editor.card_title")),
      plainField([...path, "emblem"], "editor.emblem"),
    ),
    textField([...path, "text"], "editor.text", { isLong: true }),
    h(
      ".signs",
      { role: "group", "aria-label": text("editor.icons") },
      toggle([...path, "ladder"], "editor.ladder", "ladder"),
      toggle([...path, "snow"], "editor.snow", "snow"),
      toggle([...path, "tunnel"], "editor.tunnel", "tunnel"),
    ),
    hint("editor.icons.help"),
    effects(path),
    h(
      ".folds",
      null,
      fold("editor.condition", path, [...CONDITIONS, "otherwise"], condition(path), "lock"),
      fold("editor.choice", path, ["choices"], [hint("editor.choice.help"), options], "choice"),
      fold("editor.luck", path, ["luck"], luck(path), "luck"),
      fold(
        "editor.more",
        path,
        ["helped_by", "lose_items", "to_start", "for_hero", "apart", "texts"],
        more(path),
      ),
    ),
    at(path) && button(".harm", [icon("bin"), say("editor.erase")], erase),
  ];
}

/** @param {Kingdom} kingdom @param {P.Tile["id"]} id @returns {import("./editor.js").Page} */
export function cardPage(kingdom, id) {
  const drawn = () =>
    preview(kingdom, id, shownCard(kingdom, id), checked.preview.gear, checked.preview.labels);
  const enlarge = () => openDialog(() => rankName(id), drawn);
  /** @param {"previous" | "next"} way @param {P.Tile["id"] | undefined} other */
  const neighbour = (way, other) =>
    button(".step", icon(way), other && (() => turnTo(`${kingdom}.${other}`)), {
      key: way,
      "aria-label": text(`editor.${way}`),
      repeats: true,
    });
  const place = CARDS.indexOf(id);
  return {
    title: `${text(`editor.kingdom.${kingdom}`)} · ${rankName(id)}`,
    parent: kingdom,
    aside: h(`section.proof.${kingdom}`, { "aria-label": text("editor.preview"), tabindex: 0 }, drawn()),
    body: form([kingdom, "cards", id]),
    tools: [
      neighbour("previous", CARDS[place - 1]),
      button(".grow.enlarge", say("editor.enlarge"), enlarge),
      button(".primary.grow", say("editor.done"), () => closePage(kingdom)),
      neighbour("next", CARDS[place + 1]),
    ],
  };
}
