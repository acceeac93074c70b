// What is around every screen: the bar, the banners, the settings and the rules.

import { canVibrate, yourTurn } from "./alerts.js";
import { showCarrying } from "../screens/carrying.js";
import { h, joined } from "./dom.js";
import { awaitedElsewhere, notices } from "./notices.js";
import { button, dialog, hasDialog, icon, openDialog } from "./parts.js";
import { go } from "../net/route.js";
import { save, saved } from "../net/saved.js";
import { connection, isScreen, session } from "../net/session.js";
import { language, loadTexts, say, text } from "./texts.js";

/** @typedef {import("./dom.js").Child} Child */

export const logo = () => h("img.logo", { src: new URL("../icon.svg", import.meta.url), alt: "" });

/** Why there is no connection, and what waits for it. */
function outage() {
  if (connection.spoiled) return say(`web.proxy.${connection.spoiled}`);
  const waiting = connection.awaits("act") ? "web.unsent.move" : connection.awaits("create", "quick_match", "play_on") && "web.unsent.game";
  return [say("room.offline", {}, connection.stopped && "stopped"), waiting && [" ", h("strong", null, say(waiting))]];
}

/** A lost connection, and the last refusal. They are shown where the finger is: in the dialog, if one is open. */
export function alerts(isInDialog = false) {
  const dismiss = button(".bare", icon("close"), () => (session.complaint = ""), { "aria-label": text("do.close") });
  const lines = isInDialog === hasDialog() && [
    connection.lost && h("p.banner.offline", null, outage()),
    session.complaint && h("p.banner.row", null, h("span.grow", null, session.complaint), dismiss),
  ];
  return h(".banners", { role: "alert" }, lines);
}

/** The start of the bar, in a room or a replay. @param {string} game @param {Child[]} facts */
export function roomTitle(game, facts) {
  const awaited = awaitedElsewhere();
  const label = [text("web.home"), awaited && text("room.elsewhere", { code: awaited.code })].filter(Boolean).join(". ");
  const mark = awaited && h("span.unread", null, "!");
  const home = button(".bare.goes-home", [icon("home"), mark], () => go(), { "aria-label": label, title: label });
  const told = facts.filter(Boolean).map((fact) => h("span.fact", null, fact));
  const line = h("p.muted", null, joined(told, h("span.between", null, " · ")));
  return [isScreen ? logo() : home, h(".grow.title", null, h("h1", null, say(`game.${game}`)), line)];
}

export const showSettings = () => openDialog(() => say("web.settings"), settings);

/** A table shows alerts in its dock. @param {Child} start @param {Child} tools @param {Child} main */
export function shell(start, tools, main, isTable = false) {
  const label = text("web.settings");
  const settingsButton = button(".bare.settings", icon("settings"), showSettings, { "aria-label": label, title: label });
  return [
    h("header.bar", { is: { "at-table": isTable } }, start, tools, settingsButton),
    !isTable && alerts(),
    notices(isTable),
    main,
    dialog(alerts(true)),
  ];
}

/**
 * A row of buttons of which one is pressed.
 * @template T @param {Child} label @param {T} current @param {[T, Child][]} values @param {((value: T) => unknown) | false} choose
 */
export function choice(label, current, values, choose) {
  const buttons = values.map(([value, name]) => button("", name, choose && (() => choose(value)), { "aria-pressed": value === current }));
  return h("fieldset.choice", null, h("legend", null, label), h(".segments", null, buttons));
}

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
systemIsDark.onchange = applyTheme;

export function applyTheme() {
  document.documentElement.dataset.theme = saved.theme || (systemIsDark.matches ? "dark" : "light");
}

function settings() {
  /** @type {[boolean, Child][]} */
  const switches = [[false, say("value.no")], [true, say("value.yes")]];
  const themes = ["", "light", "dark"].map((theme) => /** @type {[string, Child]} */ ([theme, say(`web.theme.${theme || "auto"}`)]));
  return [
    choice(say("web.language"), language, [["fr", "Français"], ["en", "English"]], (value) => (save({ language: value }), loadTexts())),
    choice(say("web.theme"), saved.theme, themes, (theme) => (save({ theme }), applyTheme())),
    choice(say("web.sound"), saved.sound, switches, (sound) => (save({ sound }), yourTurn())),
    canVibrate && choice(say("web.vibration"), saved.vibration, switches, (vibration) => save({ vibration })),
    !isScreen && button("", say("carry.title"), showCarrying),
  ];
}
