// The log and the chat, in a drawer that opens over the table. The hand stays in reach.

import { chatPanel, hasCompany, unreadCount } from "./chat.js";
import { h, redraw, spoken } from "./dom.js";
import { feed } from "./feed.js";
import { button, icon, iconButton } from "./parts.js";
import { counted, say, text } from "./texts.js";

/** @typedef {import("../net/room.js").Room} Room */

/** @type {WeakMap<Room, "room.chat" | "room.log">} The tab of each drawer that is open. */
const opened = new WeakMap();

/** @param {Room} room */
const hasChat = (room) => !room.isReplay && (hasCompany(room) || opened.get(room) === "room.chat");

/** @param {Room} room */
function close(room) {
  opened.delete(room);
  /** @type {HTMLElement | null} */ (document.querySelector(".opens-drawer"))?.focus();
  redraw();
}

/** @param {Room} room */
const closesOnEscape = (room) => (/** @type {KeyboardEvent} */ event) =>
  event.key === "Escape" && close(room);

/** For the bar. @param {Room} room */
export function drawerButton(room) {
  const tab = hasChat(room) ? "room.chat" : "room.log";
  const label = text(hasChat(room) ? "web.chat_and_log" : "room.log");
  const unread = opened.get(room) === "room.chat" ? 0 : unreadCount(room);
  const mark = unread > 0 && h("span.unread", null, unread);
  const props = {
    "aria-label": unread ? spoken([label, ", ", counted("web.unread", unread)]) : label,
    title: label,
    "aria-expanded": opened.has(room),
    onkeydown: closesOnEscape(room),
  };
  const toggle = () => (opened.has(room) ? close(room) : opened.set(room, tab));
  return button(".bare.opens-drawer", [icon(hasChat(room) ? "chat" : "log"), mark], toggle, props);
}

/** @param {Room} room */
function logPanel({ log }) {
  const lines = log.map(({ key, line }) => h("li", { key }, line()));
  return h("section.log", null, feed("room.log", lines, log.at(-1)?.key));
}

/** @param {Room} room */
export function drawer(room) {
  const shown = opened.get(room);
  if (!shown) return null;
  /** @param {"room.chat" | "room.log"} tab */
  const tabButton = (tab) =>
    button("", say(tab), () => opened.set(room, tab), { "aria-pressed": tab === shown });
  const tabs = hasChat(room)
    ? h(".segments.grow", null, tabButton("room.chat"), tabButton("room.log"))
    : h("h2.grow", null, say("room.log"));
  return h(
    "aside.drawer",
    { "aria-label": text(shown), onkeydown: closesOnEscape(room) },
    h(
      ".row",
      null,
      tabs,
      iconButton("close", "do.close", () => close(room)),
    ),
    shown === "room.chat" ? chatPanel(room, () => close(room)) : logPanel(room),
  );
}

/** Who plays wants to see what comes of it, unless they are in mid-sentence. @param {Room} room */
export function uncoverTable(room) {
  const [drawer, stage] = [".drawer", ".stage"].map((each) =>
    document.querySelector(each)?.getBoundingClientRect(),
  );
  const typed = /** @type {HTMLInputElement | null} */ (document.getElementById("chat"))?.value;
  if (drawer && stage && drawer.left < stage.right - 1 && !typed) opened.delete(room);
  redraw();
}

/** Whether the chat is in view, so that it needs no bubbles. @param {Room} room */
export const showsChat = (room) => opened.get(room) === "room.chat";
