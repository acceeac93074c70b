// The controls of the forms. Each edits one path of the draft, and shows the problems that are there.

import { glyph } from "../games/royaumes/art.js";
import { h } from "../ui/dom.js";
import { button, choice, confirm, icon } from "../ui/parts.js";
import { language, say, text } from "../ui/texts.js";
import { badge, problemsUnder, remarks, worstOf } from "./checking.js";
import { at, draft, inWords, isEmpty, listAt, set } from "./draft.js";

/** @typedef {import("./draft.js").Path} Path @typedef {import("../ui/dom.js").Child} Child */
/** @typedef {import("../games/royaumes/art.js").Glyph} Glyph */

const MOST_OF_AN_AMOUNT = 20;

/** @param {Path} path */
const idOf = (path) => `field-${path.join("-")}`;

/** A pack's text is one line, with nothing that cannot be shown. @param {string} typed */
export const cleaned = (typed) =>
  typed
    .normalize("NFC")
    .replace(/[\t\n\r\p{Zl}\p{Zp}]/gu, " ")
    .replace(/[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]/gu, "");

/**
 * @param {string} tag @param {Path} path @param {Child} label @param {string} value
 * @param {(value: string) => void} write @param {string} [placeholder]
 */
function textBox(tag, path, label, value, write, placeholder) {
  const [id, problems] = [idOf(path), problemsUnder(path)];
  const box = h(tag, {
    id,
    placeholder,
    autocomplete: "off",
    "aria-invalid": worstOf(problems) === "mistake",
    "aria-describedby": `${id}-problems`,
    oninput: (/** @type {{target: HTMLInputElement}} */ { target }) => write(cleaned(target.value)),
    // Not while it is the same, which would move the caret.
    after: (/** @type {HTMLInputElement} */ element) => {
      if (cleaned(element.value) !== value) element.value = value;
    },
  });
  const above = h(".above", null, h("label", { for: id }, label), remarks(problems, `${id}-problems`));
  return h(".field", { key: id }, above, box);
}

/** A text that is the same in every language. @param {Path} path @param {string} label */
export const plainField = (path, label) =>
  textBox("input", path, say(label), at(path) ?? "", (value) => set(path, value));

/** @param {Path} path @param {string} label @param {{isLong?: boolean, placeholder?: string}} [more] */
export function textField(path, label, { isLong, placeholder } = {}) {
  const [tag, wording] = [isLong ? "textarea" : "input", at(path)];
  if (!draft.isBilingual)
    return textBox(tag, path, say(label), inWords(wording), (value) => set(path, value), placeholder);
  const both = typeof wording === "string" ? { [language]: wording } : { ...wording };
  const boxes = [language, language === "fr" ? "en" : "fr"].map((each) => {
    /** @param {string} value */
    const write = (value) =>
      set(path, Object.fromEntries(Object.entries({ ...both, [each]: value }).filter(([, words]) => words)));
    const name = [say(label), h("span.muted", null, " · ", say(`editor.in.${each}`))];
    return textBox(tag, [...path, each], name, both[each] ?? "", write, inWords(wording) || placeholder);
  });
  return [boxes, remarks(problemsUnder(path))];
}

/** @param {Path} path @param {Child} label @param {{sign?: Glyph, least?: number, most?: number}} [more] */
export function stepper(path, label, { sign, least = 0, most = MOST_OF_AN_AMOUNT } = {}) {
  const [id, value] = [idOf(path), at(path) ?? 0];
  /** @param {"minus" | "plus"} name @param {number} next */
  const step = (name, next) =>
    button(".step", icon(name), least <= next && next <= most && (() => set(path, next)), {
      "aria-label": text(`editor.${name}`),
      repeats: true,
    });
  return h(
    ".amount",
    { key: id, role: "group", "aria-labelledby": id },
    h(
      ".row",
      null,
      sign && glyph(sign),
      h("span.grow.amount-name", { id }, label),
      step("minus", value - 1),
      h("output", { is: { none: !value } }, value),
      step("plus", Math.max(value + 1, least)),
    ),
    remarks(problemsUnder(path)),
  );
}

/** @param {Path} path @param {string} label @param {Glyph} [sign] */
export const toggle = (path, label, sign) =>
  button(".toggle", [sign && glyph(sign), say(label)], () => set(path, !at(path)), {
    key: label,
    "aria-pressed": Boolean(at(path)),
  });

/** @param {Path} path @param {string} label @param {[string, Child][]} values The empty one is for leaving it out. */
export const oneOf = (path, label, values) => [
  choice(say(label), at(path) ?? "", values, (value) => set(path, value)),
  remarks(problemsUnder(path)),
];

/** Where the hero then stands: one of some flags of a table, or none. @param {Path} path @param {string} label @param {string[]} flags */
export function wayOn(path, label, flags) {
  const current = flags.filter((flag) => at([...path, flag])).at(-1) ?? "stay";
  /** @type {[string, Child][]} */
  const values = ["stay", ...flags].map((each) => [each, say(`editor.way.${each}`)]);
  /** @param {string} chosen */
  const choose = (chosen) => {
    for (const flag of flags) set([...path, flag], flag === chosen);
  };
  const problems = flags.flatMap((flag) => problemsUnder([...path, flag]));
  return [choice(say(label), current, values, choose), remarks(problems)];
}

/** @param {string} key */
export const hint = (key) => h("p.muted", null, say(key));

/** @type {WeakMap<Element, number>} How many problems each fold had when it was last drawn. */
const folds = new WeakMap();

/**
 * Some keys of a table, folded away. It starts open if they say anything, and opens for a new problem.
 * @param {string} label @param {Path} path @param {string[]} keys @param {Child} body @param {Glyph} [sign]
 */
export function fold(label, path, keys, body, sign) {
  const problems = keys.flatMap((key) => problemsUnder([...path, key]));
  const isUsed = keys.some((key) => !isEmpty(at([...path, key])));
  /** @param {HTMLDetailsElement} element */
  const after = (element) => {
    const before = folds.get(element);
    if (problems.length > (before ?? 0) || (before === undefined && isUsed)) element.open = true;
    folds.set(element, problems.length);
  };
  const summary = h("summary", null, sign && glyph(sign), h("span.grow", null, say(label)), badge(problems));
  return h(
    "details.fold",
    { key: idOf([...path, label]), after },
    summary,
    h(".stack", null, remarks(problems), body),
  );
}

/**
 * A list of tables, such as a choice's options. `name` starts its keys in the catalogue.
 * @param {Path} path @param {string} name @param {number} most @param {(path: Path) => Child} form @param {object} [added]
 */
export function entries(path, name, most, form, added = {}) {
  const list = listAt(path);
  const items = list.map((entry, index) => {
    const drop = () =>
      set(
        path,
        listAt(path).filter((_, other) => other !== index),
      );
    const ask = () => (isEmpty(entry) ? drop() : confirm("editor.sure.remove", "do.remove", drop));
    const title = say(`editor.${name}.numbered`, { number: index + 1 });
    const id = idOf([...path, index]);
    const bin = button(".bare", icon("bin"), ask, { "aria-label": text("do.remove") });
    const body = form([...path, index]);
    return h(
      ".entry.stack",
      { key: id, role: "group", "aria-labelledby": id },
      h(".row", null, h("strong.grow", { id }, title), bin),
      remarks(problemsUnder([...path, index])),
      body,
    );
  });
  const add = () => set(path, [...listAt(path), added]);
  return [
    items,
    list.length < most && button(".add", [icon("plus"), say(`editor.${name}.add`)], add, { key: name }),
  ];
}
