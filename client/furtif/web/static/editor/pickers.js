// Items, bonuses and earlier answers are picked by name. Their ids are made here, and never shown.

import { glyph } from "../games/royaumes/art.js";
import { h } from "../ui/dom.js";
import { button, closeDialog, icon, oneField, openDialog } from "../ui/parts.js";
import { say, text } from "../ui/texts.js";
import { problemsUnder, remarks } from "./checking.js";
import { at, inWords, KINGDOMS, listAt, newId, set, tablesUnder } from "./draft.js";
import { cleaned, stepper } from "./fields.js";
import { cardName } from "./places.js";

/** @typedef {import("./draft.js").Path} Path @typedef {import("../ui/dom.js").Child} Child */
/** @typedef {"items" | "bonuses"} Kind */

const MOST_IN_A_LIST = 6;
const MOST_DEFINED = { items: 100, bonuses: 50 };
const LONGEST_NAME = 48;
/** @type {Record<string, import("../games/royaumes/art.js").Glyph>} By key, where it is not the bag. */
const SIGNS = {
  needs: "key",
  spends: "key",
  needs_one_of: "key",
  needs_choice: "choice",
  helped_by: "shield",
  bonus: "star",
  choose: "star",
};

/** In the order of their names. @param {Kind} kind */
export const idsOf = (kind) =>
  Object.keys(at([kind]) ?? {}).sort((one, other) =>
    gearName(kind, one).localeCompare(gearName(kind, other)),
  );

/** @param {Kind} kind @param {string} id */
export const gearName = (kind, id) => inWords(at([kind, id, "name"])) || id.replaceAll("_", " ");

/** A name that is already taken means that one. @param {Kind} kind @param {(id: string) => unknown} then */
export function creator(kind, then) {
  /** @param {string} typed @param {HTMLInputElement} input */
  const create = (typed, input) => {
    const name = cleaned(typed);
    const isSame = (/** @type {string} */ id) =>
      gearName(kind, id).localeCompare(name, undefined, { sensitivity: "base" }) === 0;
    const known = idsOf(kind).find(isSame);
    const id = known ?? newId(name, [...idsOf("items"), ...idsOf("bonuses")]);
    if (!known) set([kind, id], { name });
    input.value = "";
    then(id);
  };
  const submit = h("button.primary", { type: "submit" }, say("editor.create"));
  return (
    idsOf(kind).length < MOST_DEFINED[kind] &&
    oneField(`new-${kind}`, `editor.${kind}.new`, { maxlength: LONGEST_NAME }, submit, create)
  );
}

/** @param {string} label @param {Kind} kind @param {string[]} taken @param {(id: string) => unknown} then */
function askForGear(label, kind, taken, then) {
  /** @param {string} id */
  const take = (id) => {
    closeDialog();
    if (!taken.includes(id)) then(id);
  };
  const body = () => {
    const offered = idsOf(kind)
      .filter((id) => !taken.includes(id))
      .map((id) => button("", h("bdi", null, gearName(kind, id)), () => take(id), { key: id }));
    const known = [h("p.muted", null, say("editor.or_pick")), h(".picks", null, offered)];
    return [creator(kind, take), offered.length > 0 && known];
  };
  openDialog(() => say(label), body);
}

/** @param {string} name @param {() => unknown} drop */
const picked = (name, drop) =>
  button(".picked", [h("bdi", null, name), icon("close")], drop, {
    key: name,
    "aria-label": text("editor.drop", { name }),
  });

/** @param {Path} path @param {string} label @param {Child} chips @param {(() => unknown) | false} add @param {Child} [below] */
function picker(path, label, chips, add, below) {
  const id = `field-${path.join("-")}`;
  return h(
    ".picker",
    { key: id, role: "group", "aria-labelledby": id },
    h(
      ".row",
      null,
      glyph(SIGNS[String(path.at(-1))] ?? "bag"),
      h("span.grow.amount-name", { id }, say(label)),
      add && button(".add", [icon("plus"), say("editor.add")], add),
    ),
    h(".picks", null, chips),
    below,
    remarks(problemsUnder(path)),
  );
}

/** @param {Path} path @param {string} id */
const without = (path, id) => () =>
  set(
    path,
    listAt(path).filter((each) => each !== id),
  );

/** @param {Path} path @param {string} label @param {Kind} [kind] */
export function gearList(path, label, kind = "items") {
  const ids = listAt(path);
  const add = () => askForGear(label, kind, ids, (id) => set(path, [...listAt(path), id]));
  const chips = ids.map((id) => picked(gearName(kind, id), without(path, id)));
  return picker(path, label, chips, ids.length < MOST_IN_A_LIST && add);
}

/** @param {Path} path @param {string} label */
export function oneBonus(path, label) {
  const id = at(path);
  const add = () => askForGear(label, "bonuses", [], (chosen) => set(path, chosen));
  return picker(path, label, id && picked(gearName("bonuses", id), () => set(path, "")), !id && add);
}

/** Items, each with the hearts that it saves. At none, it leaves the list. @param {Path} path */
export function helpers(path) {
  const ids = Object.keys(at(path) ?? {});
  const add = () => askForGear("editor.helped_by", "items", ids, (id) => set([...path, id], 1));
  const amounts = ids.map((id) =>
    stepper([...path, id], say("editor.helper", { name: h("bdi", null, gearName("items", id)) }), {
      sign: "shield",
    }),
  );
  return picker(path, "editor.helped_by", null, ids.length < MOST_IN_A_LIST && add, amounts);
}

/** Every option of every choice. @returns {Path[]} */
const options = () =>
  KINGDOMS.flatMap((kingdom) => [...tablesUnder([kingdom])])
    .map(([path]) => path)
    .filter((path) => path.at(-2) === "choices");

/** The id by which an option is remembered, which it is given if it has none. @param {Path} option */
export function remember(option) {
  const taken = options().map((each) => at([...each, "remember"]));
  const id = at([...option, "remember"]) ?? newId(inWords(at([...option, "label"])), taken);
  set([...option, "remember"], id);
  return id;
}

/** The answers that a condition asks for. @param {Path} path */
export function answerList(path) {
  const ids = listAt(path);
  /** @param {Path} option */
  const offer = (option) => {
    const take = () => {
      closeDialog();
      set(path, [...new Set([...listAt(path), remember(option)])]);
    };
    const label = inWords(at([...option, "label"]));
    const where = h("span.muted", null, cardName(option.slice(0, 3)));
    return label && button(".line", [h("bdi", null, label), where], take);
  };
  const body = () => {
    const offered = options().map(offer).filter(Boolean);
    return offered.length ? offered : h("p", null, say("editor.no_answers"));
  };
  const chips = ids.map((id) => {
    const option = options().find((each) => at([...each, "remember"]) === id);
    return picked((option && inWords(at([...option, "label"]))) || "?", without(path, id));
  });
  const add = () => openDialog(() => say("editor.needs_choice"), body);
  return picker(path, "editor.needs_choice", chips, ids.length < MOST_IN_A_LIST && add);
}
