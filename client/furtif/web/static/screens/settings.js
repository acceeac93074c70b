// The settings of this browser.

import { isScreen, save, saved } from "../net/saved.js";
import { session } from "../net/session.js";
import { canVibrate, yourTurn } from "../ui/alerts.js";
import { h } from "../ui/dom.js";
import { canNotify, isBlocked, isNotifying, switchNotifications } from "../ui/notifications.js";
import { button, choice, openDialog } from "../ui/parts.js";
import { language, loadTexts, say } from "../ui/texts.js";
import { showCarrying, showKey } from "./carrying.js";

/** @typedef {import("../ui/dom.js").Child} Child */

/** @type {[string, Child][]} */
const LANGUAGES = [
  ["fr", "Français"],
  ["en", "English"],
];

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
systemIsDark.onchange = applyTheme;

export function applyTheme() {
  document.documentElement.dataset.theme = saved.theme || (systemIsDark.matches ? "dark" : "light");
}

/** @template {keyof typeof saved} Key @param {Key} key @param {() => unknown} [then] */
const saving = (key, then) => (/** @type {(typeof saved)[Key]} */ value) => {
  save({ [key]: value });
  then?.();
};

function settings() {
  /** @type {[boolean, Child][]} */
  const switches = [
    [false, say("value.no")],
    [true, say("value.yes")],
  ];
  /** @type {[string, Child][]} */
  const themes = ["", "light", "dark"].map((theme) => [theme, say(`web.theme.${theme || "auto"}`)]);
  return [
    choice(say("web.language"), language, LANGUAGES, saving("language", loadTexts)),
    choice(say("web.theme"), saved.theme, themes, saving("theme", applyTheme)),
    choice(say("web.sound"), saved.sound, switches, saving("sound", yourTurn)),
    canVibrate && choice(say("web.vibration"), saved.vibration, switches, saving("vibration")),
    canNotify && choice(say("notify.setting"), isNotifying(), switches, switchNotifications),
    isBlocked() && h("p.muted", null, say("notify.blocked")),
    !isScreen && session.welcome && button("", say("key.title"), showKey),
    !isScreen && button("", say("carry.title"), showCarrying),
  ];
}

export const showSettings = () => openDialog(() => say("web.settings"), settings);
