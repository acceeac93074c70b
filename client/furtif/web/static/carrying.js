// Carrying one's identity, and with it one's games and rating, to another device or address.

import { h } from "./dom.js";
import { button, closeDialog, oneField, openDialog } from "./parts.js";
import { ask, comeInWith, session } from "./session.js";
import { say } from "./texts.js";

export function showCarrying() {
  let code = "";
  const fetchCode = async () => (code = (await ask("transfer"))?.code ?? "") && openDialog(title, body);
  const title = () => say("carry.title");
  const body = () => [
    session.welcome && [h("h3", null, say("carry.from")), code ? [h("p.code", null, code), h("p", null, say("carry.how"))] : button("", say("carry.get"), fetchCode)],
    h("h3", null, say("carry.to")),
    h("p.muted", null, say("carry.replaces")),
    oneField("carried", "carry.code", { maxlength: 32, autocapitalize: "characters", spellcheck: "false" }, h("button", { type: "submit" }, say("do.confirm")), (typed) => (closeDialog(), comeInWith({ code: typed }))),
  ];
  openDialog(title, body);
}
