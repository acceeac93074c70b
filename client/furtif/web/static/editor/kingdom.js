// The editor's first page: one kingdom's 18 cards, and the ways to all the rest.

import { glyph } from "../games/royaumes/art.js";
import { miniature } from "../games/royaumes/cards.js";
import { session } from "../net/session.js";
import { h } from "../ui/dom.js";
import { button, confirm, icon } from "../ui/parts.js";
import { has, say, text } from "../ui/texts.js";
import { shownCard } from "./card.js";
import { badge, checked, problemsUnder, worstOf } from "./checking.js";
import { at, inWords, KINGDOMS, set } from "./draft.js";
import { fold, hint, textField } from "./fields.js";
import { showFiles } from "./files.js";
import { CARDS, openPage, pageOf, rankName, turnTo } from "./places.js";
import { playButton, verdictButton } from "./playing.js";

/** @typedef {P.KingdomView["id"]} Kingdom */

/** @param {Kingdom} kingdom @param {P.Tile["id"]} id */
function slot(kingdom, id) {
  const path = [kingdom, "cards", id];
  const [typed, problems] = [at(path), problemsUnder(path)];
  const worst = worstOf(problems);
  const label = [rankName(id), inWords(typed?.title), worst && text(`editor.severity.${worst}`)];
  const name = h("span.unseen", null, label.filter(Boolean).join(", "));
  const face = typed
    ? miniature(kingdom, id, shownCard(kingdom, id))
    : h(
        "span.blank",
        { "aria-hidden": true },
        h("b", null, rankName(id)),
        has(`editor.role.${id}`) ? say(`editor.role.${id}`) : icon("plus"),
      );
  return button(".slot", [face, badge(problems), name], () => openPage(`${kingdom}.${id}`), {
    key: id,
    "data-page": `${kingdom}.${id}`,
  });
}

/** @param {Kingdom} kingdom */
function cards(kingdom) {
  const remove = () => confirm("editor.sure.kingdom", "do.remove", () => set([kingdom], undefined));
  const isOnly = KINGDOMS.every((each) => each === kingdom || !at([each]));
  return [
    Object.keys(at([kingdom, "cards"]) ?? {}).length < CARDS.length && hint("editor.grid.help"),
    h(
      `.slots.${kingdom}`,
      null,
      CARDS.map((id) => slot(kingdom, id)),
    ),
    fold(
      "editor.kingdom",
      [kingdom],
      ["name", "text"],
      [
        textField([kingdom, "name"], "editor.name", { placeholder: text(`editor.kingdom.${kingdom}`) }),
        textField([kingdom, "text"], "editor.kingdom.text", { isLong: true }),
      ],
    ),
    !isOnly && button(".harm", [icon("bin"), say("editor.kingdom.remove")], remove),
  ];
}

/** @param {Kingdom} kingdom */
const absent = (kingdom) =>
  h(
    ".panel.stack",
    null,
    h("p", null, say("editor.kingdom.absent")),
    button(".add", [icon("plus"), say("editor.kingdom.add")], () => set([kingdom], {})),
  );

/** @param {Kingdom} kingdom @returns {import("./editor.js").Page} */
export function kingdomPage(kingdom) {
  const pages = ["story", "heroes", "gear"].map((page) => {
    const isThere = (/** @type {P.PackProblem} */ { path }) =>
      pageOf(path).replace(/^(items|bonuses)\..*/, "gear") === page;
    const label = [say(`editor.page.${page}`), badge(checked.problems.filter(isThere))];
    return button("", label, () => openPage(page), { "data-page": page });
  });
  const tabs = KINGDOMS.map((each) =>
    button(
      `.${each}`,
      [glyph(each), say(`editor.kingdom.${each}`), badge(problemsUnder([each]))],
      () => turnTo(each),
      { "aria-pressed": each === kingdom, is: { absent: !at([each]) } },
    ),
  );
  return {
    title: inWords(at(["title"])) || text("editor.title"),
    body: [
      session.welcome?.brought_packs === false && h("p.warning", null, say("error.no_brought_packs")),
      h(".tabs", null, pages, button("", say("editor.file"), showFiles)),
      h(".tabs.suits", { role: "group", "aria-label": text("editor.kingdoms") }, tabs),
      at([kingdom]) ? cards(kingdom) : absent(kingdom),
    ],
    tools: [verdictButton(), playButton()],
  };
}
