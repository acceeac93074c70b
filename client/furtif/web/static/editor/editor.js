// The editor of 4 Royaumes adventures: it picks the page that the address names, and frames it.

import { go, route } from "../net/route.js";
import { poster } from "../screens/gate.js";
import { h } from "../ui/dom.js";
import { button, iconButton } from "../ui/parts.js";
import { shell } from "../ui/shell.js";
import { say, text } from "../ui/texts.js";
import { cardPage } from "./card.js";
import { checked, checkIfNeeded, remarks, startDrawing } from "./checking.js";
import { at, draft, KINGDOMS } from "./draft.js";
import { beginnings, saveButton } from "./files.js";
import { gearListPage, gearPage } from "./gear.js";
import { kingdomPage } from "./kingdom.js";
import { CARDS, closePage, isKingdom, pageOf } from "./places.js";
import { heroesPage, storyPage } from "./story.js";

/** @typedef {import("../ui/dom.js").Child} Child */
/**
 * A page with a `parent` is closed to go back there. `aside` stays in view, and `tools` at the bottom.
 * @typedef {{title: string, body: Child, parent?: string, aside?: Child, tools?: Child}} Page
 */

/** @returns {Page} */
function welcomePage() {
  const words = h(
    ".stack",
    null,
    h("h2", null, say("editor.welcome")),
    h("p", null, say("editor.pitch")),
    beginnings(".primary"),
  );
  return { title: text("editor.title"), body: h("section.game", null, poster("royaumes"), words) };
}

/** An address that names nothing in the draft shows its first kingdom. @param {string} address @returns {Page} */
function pageAt(address) {
  if (!draft.pack) return welcomePage();
  const [first, second] = address.split(".");
  const card = CARDS.find((each) => each === second);
  if (isKingdom(first)) return card && at([first]) ? cardPage(first, card) : kingdomPage(first);
  if ((first === "items" || first === "bonuses") && at([first, second])) return gearPage(first, second);
  if (first === "story") return storyPage();
  if (first === "heroes") return heroesPage();
  if (first === "gear") return gearListPage();
  return kingdomPage(KINGDOMS.find((each) => at([each])) ?? KINGDOMS[0]);
}

let shownAddress = "";

/** On coming back to a page, what led away from it is in view again, and has the focus. @param {HTMLElement} main */
function followAddress(main) {
  const [before, now] = [shownAddress, route.editor ?? ""];
  if (before === now) return;
  shownAddress = now;
  const origin = [...main.querySelectorAll("button")].find((each) => each.dataset.page === before);
  origin?.scrollIntoView({ block: "center" });
  if (origin || !document.activeElement?.closest(".tools, .suits"))
    (origin ?? main).focus({ preventScroll: true });
}

export function editor() {
  checkIfNeeded();
  startDrawing();
  const address = route.editor ?? "";
  const { title, body, parent, aside, tools } = pageAt(address);
  const isHere = (/** @type {P.PackProblem} */ { path }) => parent !== undefined && pageOf(path) === address;
  const unkept =
    draft.unkept &&
    h(
      ".warning.stack",
      { role: "alert" },
      h("p", null, say(`editor.unkept.${draft.unkept}`)),
      draft.pack && saveButton(),
    );
  const form = h(
    ".form.stack",
    { key: isKingdom(address) ? "" : address },
    unkept,
    remarks(checked.problems.filter(isHere)),
    body,
  );
  const close = () => closePage(parent ?? "");
  const start = [
    parent === undefined
      ? iconButton("home", "web.home", () => go())
      : iconButton("previous", "do.back", close),
    h(
      ".grow.title",
      null,
      h("h1", null, h("bdi", null, title)),
      draft.pack && h("p.muted", null, say(draft.unkept ? "editor.title" : "editor.kept")),
    ),
  ];
  const bottom = tools ?? (parent !== undefined && button(".primary.grow", say("editor.done"), close));
  return shell(start, null, [
    h("main.editor", { tabindex: -1, after: followAddress, is: { split: Boolean(aside) } }, aside, form),
    bottom && h("footer.tools", null, h(".row", null, bottom)),
  ]);
}
