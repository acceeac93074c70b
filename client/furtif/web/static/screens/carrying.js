// Carrying one's identity, and with it one's games and rating, to another device or address.

import { ask, comeInWith, session } from "../net/session.js";
import { h, redraw } from "../ui/dom.js";
import { button, closeDialog, oneField, openDialog } from "../ui/parts.js";
import { failure, say } from "../ui/texts.js";

const FIELD = { maxlength: 32, autocapitalize: "characters", spellcheck: "false" };

const title = () => say("carry.title");

export function showCarrying() {
  let code = "";
  let isChecking = false;
  /** @type {P.Error | null} */
  let refusal = null;

  async function fetchCode() {
    code = (await ask("transfer"))?.code ?? "";
    redraw();
  }

  /** @param {string} typed */
  function redeem(typed) {
    // A code works once, so a second tap would only be refused.
    if (isChecking) return;
    [isChecking, refusal] = [true, null];
    comeInWith({ code: typed }, (error) => {
      [isChecking, refusal] = [false, error];
      // The server's password is asked for on the page behind, and the code is then tried again.
      if (session.shutOut) closeDialog();
      else openDialog(title, error ? body : arrived);
    });
    redraw();
  }

  const body = () => [
    session.welcome && [
      h("h3", null, say("carry.from")),
      code
        ? [h("p.code", null, code), h("p", null, say("carry.how"))]
        : button("", say("carry.get"), fetchCode),
    ],
    h("h3", null, say("carry.to")),
    h("p.muted", null, say("carry.replaces")),
    oneField("carried", "carry.code", FIELD, h("button", { type: "submit" }, say("do.confirm")), redeem),
    isChecking && h("p.muted", null, say("web.connecting")),
    refusal && h("p.warning", { role: "alert", after: reveal }, failure(refusal)),
  ];
  openDialog(title, body);
}

/** On a small phone the dialog scrolls. @param {HTMLElement} element */
function reveal(element) {
  if (!element.dataset.shown) element.scrollIntoView({ block: "nearest" });
  element.dataset.shown = "yes";
}

function arrived() {
  const name = h("strong", null, h("bdi", null, session.welcome?.name));
  return [
    h("p.coach", { role: "alert" }, say("carry.done", { name })),
    button(".primary", say("web.continue"), closeDialog),
  ];
}
