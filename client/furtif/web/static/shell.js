// What is around every screen: the bar, the banners, the settings and the rules.

import { yourTurn } from "./alerts.js";
import { showCarrying } from "./carrying.js";
import { h } from "./dom.js";
import { notices } from "./notices.js";
import { button, dialog, icon, iconButton, openDialog } from "./parts.js";
import { save, saved } from "./saved.js";
import { connection, isScreen, session } from "./session.js";
import { has, language, loadTexts, say, text } from "./texts.js";

/** @typedef {import("./dom.js").Child} Child */

export const logo = () => h("img.logo", { src: new URL("icon.svg", import.meta.url), alt: "" });

/** Why there is no connection, and what waits for it. */
function outage() {
  if (connection.spoiled) return say(`web.proxy.${connection.spoiled}`);
  const waiting = connection.awaits("act") ? "web.unsent.move" : connection.awaits("create", "quick_match", "play_on") && "web.unsent.game";
  return [say("room.offline", {}, connection.stopped && "stopped"), waiting && [" ", h("strong", null, say(waiting))]];
}

/** @param {Child} start @param {Child} tools @param {Child} main */
export function shell(start, tools, main) {
  const dismiss = button(".bare", icon("close"), () => (session.complaint = ""), { "aria-label": text("do.close") });
  return [
    h("header.bar", null, start, tools, iconButton("settings", "web.settings", () => openDialog(() => say("web.settings"), settings))),
    h(
      ".banners",
      { role: "alert" },
      connection.lost && h("p.banner.offline", null, outage()),
      session.complaint && h("p.banner.row", null, h("span.grow", null, session.complaint), dismiss),
    ),
    notices(),
    main,
    dialog(),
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
    choice(say("web.vibration"), saved.vibration, switches, (vibration) => save({ vibration })),
    !isScreen && button("", say("carry.title"), showCarrying),
  ];
}

/** @param {string} game */
export function showRules(game) {
  const sections = () => {
    const keys = Array.from({ length: 20 }, (_, index) => `${game}.rules.${index + 1}`).filter((key) => has(`${key}.title`));
    return keys.map((key) => h("section", null, h("h3", null, say(`${key}.title`)), h("p.prose", null, say(`${key}.text`))));
  };
  openDialog(() => [say(`game.${game}`), " · ", say("do.rules")], sections);
}
