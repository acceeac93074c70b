// Carrying one's identity, and with it one's games and rating, to another device or address.

import { saved } from "../net/saved.js";
import { ask, comeInWith, session } from "../net/session.js";
import { h, redraw } from "../ui/dom.js";
import { button, closeDialog, copyable, oneField, openDialog } from "../ui/parts.js";
import { failure, say } from "../ui/texts.js";
import { followTyped } from "./gate.js";

/** @typedef {import("../ui/dom.js").Child} Child */

const FIELD = { maxlength: 512, autocapitalize: "characters", spellcheck: "false" };

const ROOM = /room=|^\w{3}\W?\w{3}$/i;

const title = () => say("carry.title");

/** The field for a key or a transfer's code. @param {() => void} reopen Shows its dialog again. @param {string} label */
function redeemer(reopen, label) {
  let isChecking = false;
  /** @type {P.Error | null} */
  let refusal = null;

  /** @param {string} typed */
  function redeem(typed) {
    // People call the room's code a code too, and it may be the only one that they have.
    if (ROOM.test(typed)) return followTyped(typed);
    // A code works once, so a second tap would only be refused.
    if (isChecking) return;
    [isChecking, refusal] = [true, null];
    comeInWith({ code: typed }, (error) => {
      [isChecking, refusal] = [false, error];
      // The server's password is asked for on the page behind, and the code is then tried again.
      if (session.shutOut) closeDialog();
      else if (error) reopen();
      else openDialog(() => say("carry.done.title"), arrived);
    });
    redraw();
  }

  return () => [
    oneField("carried", label, FIELD, h("button", { type: "submit" }, say("do.confirm")), redeem),
    isChecking && h("p.muted", null, say("web.connecting")),
    refusal && h("p.warning", { role: "alert", after: reveal }, failure(refusal)),
    saved.named && h("p.muted", null, say("carry.replaces")),
  ];
}

/** For somebody whom the server takes for a newcomer. */
export function showReturning() {
  const open = () => openDialog(() => say("key.returning"), body);
  const field = redeemer(open, "key.or_link");
  const body = () => [h("p", null, say("key.why_unknown")), h("p", null, say("key.none.how")), field()];
  open();
}

/** For the bar, wherever a player who is not recognised may land. */
export const returningButton = () => button(".quiet.centred", say("claim.before"), showReturning);

export function showCarrying() {
  let code = "";

  async function fetchCode() {
    code = (await ask("transfer"))?.code ?? "";
    redraw();
  }

  const open = () => openDialog(title, body);
  const field = redeemer(open, "carry.code");
  const body = () => [
    session.welcome && [
      h("h3", null, say("carry.from")),
      code
        ? [h("p.code", null, code), h("p", null, say("carry.how"))]
        : [
            h("p.muted", null, say("carry.when")),
            button("", say("carry.get"), fetchCode),
            button("", say("key.title"), showKey),
          ],
    ],
    h("h3", null, say("carry.to")),
    field(),
  ];
  open();
}

/** The server keeps only a key's hash, so it can be shown only once. */
export function showKey() {
  /** @type {"" | "revoking" | "revoked"} */
  let step = "";
  let key = "";
  let isAsking = false;

  /** @param {"make_key" | "revoke_key"} request */
  async function change(request) {
    // A second key would replace the one that the first tap puts on the screen.
    if (isAsking) return;
    isAsking = true;
    const reply = await ask(request);
    isAsking = false;
    if (reply && session.welcome) {
      key = reply.code ?? "";
      step = key ? "" : "revoked";
      session.welcome.has_key = Boolean(key);
    }
    redraw();
  }

  const made = () => [
    h(".own-key", null, copyable("key.title", key)),
    h("p", null, say("key.keep")),
    h("p.warning", null, say("key.secret")),
    button(".primary", say("key.kept"), closeDialog),
  ];
  const revoking = () => [
    h("p", null, say("key.revoke.effect")),
    h(
      ".row",
      null,
      button(".grow", say("do.back"), () => (step = "")),
      button(".danger.grow", say("key.revoke.confirm"), () => change("revoke_key")),
    ),
  ];
  const held = () => [
    h("p", null, say("key.held")),
    button("", say("key.replace"), () => change("make_key")),
    button(".harm", say("key.revoke"), () => (step = "revoking")),
  ];
  const none = () => [
    step === "revoked" && h("p.coach", { role: "alert" }, say("key.revoked")),
    h("p", null, say("key.why")),
    button(".primary", say("key.get"), () => change("make_key")),
  ];
  const body = () => {
    if (key) return made();
    if (step === "revoking") return revoking();
    return session.welcome?.has_key ? held() : none();
  };
  openDialog(() => say("key.title"), body);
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
