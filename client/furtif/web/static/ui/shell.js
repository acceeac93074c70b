// What is around every screen: the bar, the banners, the settings and the rules.

import { go } from "../net/route.js";
import { connection, isScreen, session } from "../net/session.js";
import { claimQuestion } from "../screens/claiming.js";
import { showSettings } from "../screens/settings.js";
import { linkChanged, wayBack } from "../screens/tunnel.js";
import { broadcast } from "./broadcast.js";
import { h, joined } from "./dom.js";
import { awaitedElsewhere, notices } from "./notices.js";
import { button, dialog, hasDialog, icon } from "./parts.js";
import { say, text } from "./texts.js";

/** @typedef {import("./dom.js").Child} Child */

export const logo = () => h("img.logo", { src: new URL("../icon.svg", import.meta.url), alt: "" });

/** Why there is no connection, and what waits for it. */
function outage() {
  if (connection.spoiled) return say(`web.proxy.${connection.spoiled}`);
  const waiting = connection.awaits("act")
    ? "web.unsent.move"
    : connection.awaits("create", "quick_match", "play_on") && "web.unsent.game";
  return [
    say("room.offline", {}, connection.stopped && "stopped"),
    waiting && [" ", h("strong", null, say(waiting))],
    wayBack(),
  ];
}

/** The operator's words, a lost connection and the last refusal. They are shown in the dialog, if one is open. */
export function alerts(isInDialog = false) {
  const dismiss = button(".bare", icon("close"), () => (session.complaint = ""), {
    "aria-label": text("do.close"),
  });
  const lines = isInDialog === hasDialog() && [
    broadcast(),
    connection.lost && h("p.banner.offline", null, outage()),
    session.complaint && h("p.banner.row", null, h("span.grow", null, session.complaint), dismiss),
    !isInDialog && linkChanged(),
  ];
  return h(".banners", { role: "alert" }, lines);
}

/** The start of the bar, in a room or a replay. @param {string} game @param {Child[]} facts */
export function roomTitle(game, facts) {
  const awaited = awaitedElsewhere();
  const label = [text("web.home"), awaited && text("room.elsewhere", { code: awaited.code })]
    .filter(Boolean)
    .join(". ");
  const mark = awaited && h("span.unread", null, "!");
  const home = button(".bare.goes-home", [icon("home"), mark], () => go(), {
    "aria-label": label,
    title: label,
  });
  const told = facts.filter(Boolean).map((fact) => h("span.fact", null, fact));
  const line = h("p.muted", null, joined(told, h("span.between", null, " · ")));
  return [isScreen ? logo() : home, h(".grow.title", null, h("h1", null, say(`game.${game}`)), line)];
}

/** A table shows alerts in its dock. @param {Child} start @param {Child} tools @param {Child} main */
export function shell(start, tools, main, isTable = false) {
  const label = text("web.settings");
  const settingsButton = button(".bare.settings", icon("settings"), showSettings, {
    "aria-label": label,
    title: label,
  });
  return [
    h("header.bar", { is: { "at-table": isTable } }, start, tools, settingsButton),
    !isTable && alerts(),
    notices(isTable),
    main,
    dialog([alerts(true), claimQuestion()]),
  ];
}
