// Items and bonuses: their list, and the form of one.

import { h } from "../ui/dom.js";
import { button, confirm, icon } from "../ui/parts.js";
import { say, text } from "../ui/texts.js";
import { badge, problemsUnder, remarks } from "./checking.js";
import { at, set, tablesUnder } from "./draft.js";
import { fold, hint, stepper, textField, toggle } from "./fields.js";
import { creator, gearName, idsOf } from "./pickers.js";
import { closePage, openPage } from "./places.js";

/** @typedef {import("./pickers.js").Kind} Kind @typedef {import("./editor.js").Page} Page */

/** @type {Record<Kind, string[]>} The lists that can name one. */
const LISTS = {
  items: ["start_items", "items", "needs", "spends", "needs_one_of", "lacks", "lose_items"],
  bonuses: ["choose"],
};
/** @type {[string, import("../games/royaumes/art.js").Glyph][]} */
const HARMS = [
  ["combat", "combat"],
  ["trial", "trial"],
  ["snow", "snow"],
  ["travel", "tunnel"],
];

/** @returns {Page} */
export function gearListPage() {
  const body = /** @type {Kind[]} */ (["items", "bonuses"]).map((kind) => {
    const open = (/** @type {string} */ id) => openPage(`${kind}.${id}`);
    const buttons = idsOf(kind).map((id) =>
      button("", [h("bdi", null, gearName(kind, id)), badge(problemsUnder([kind, id]))], () => open(id), {
        key: id,
        "data-page": `${kind}.${id}`,
      }),
    );
    return h(
      "section.entry.stack",
      { key: kind },
      h("h2", null, say(`editor.${kind}.all`)),
      hint(`editor.${kind}.help`),
      creator(kind, open),
      h(".picks", null, buttons),
    );
  });
  return { title: text("editor.page.gear"), parent: "", body };
}

/** Also from every card that names it. @param {Kind} kind @param {string} id */
function erase(kind, id) {
  for (const [path, table] of [...tablesUnder([])]) {
    const key = String(path.at(-1));
    if (Array.isArray(table) && LISTS[kind].includes(key) && table.includes(id))
      set(
        path,
        table.filter((each) => each !== id),
      );
    else if (kind === "items" && key === "helped_by" && Object.hasOwn(table, id)) set([...path, id], 0);
    else if (kind === "bonuses" && table.bonus === id) set([...path, "bonus"], "");
  }
  set([kind, id], undefined);
  closePage("gear");
}

/** @param {Kind} kind @param {string} id @returns {Page} */
export function gearPage(kind, id) {
  const path = [kind, id];
  /** @param {string} key */
  const protection = (key) =>
    fold(
      `editor.${key}`,
      path,
      [key],
      [
        hint(`editor.${key}.help`),
        HARMS.map(([harm, sign]) => stepper([...path, key, harm], say(`editor.${harm}`), { sign })),
      ],
    );
  // A file may have either on the wrong kind, and that mistake must be mendable here.
  const use = (kind === "items" || at([...path, "use"])) && [
    h("strong", null, say("editor.use")),
    stepper([...path, "use", "heal"], say("editor.heal"), { sign: "heart" }),
    toggle([...path, "use", "tunnel"], "editor.use.tunnel", "tunnel"),
    remarks(problemsUnder([...path, "use"])),
  ];
  const hasHearts = kind === "bonuses" || at([...path, "hearts"]);
  const ask = () => confirm("editor.sure.gear", "editor.delete", () => erase(kind, id));
  const body = [
    textField([...path, "name"], "editor.name"),
    textField([...path, "text"], "editor.text", { isLong: true }),
    use && h(".entry.stack", null, use),
    h(
      ".entry.stack",
      null,
      h("strong", null, say("editor.powers")),
      hasHearts && stepper([...path, "hearts"], say("editor.hearts"), { sign: "heart" }),
      stepper([...path, "max_hearts"], say("editor.max_hearts"), { sign: "heart" }),
      stepper([...path, "healing"], say("editor.healing"), { sign: "heart" }),
      toggle([...path, "climbs"], "editor.climbs", "ladder"),
      h(".folds", null, protection("spares"), protection("reduces")),
    ),
    button(".harm", [icon("bin"), say("editor.delete")], ask),
  ];
  return { title: gearName(kind, id), parent: "gear", body };
}
