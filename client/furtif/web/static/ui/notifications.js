// Calls a player back to a hidden page, if they have asked for that. The page itself learns what to say,
// over its own websocket, so no push service is involved, and nothing comes once the page is closed.
// A lock screen can be read by anybody: a notification has no card in it, and no room's code.

import { go, route } from "../net/route.js";
import { isScreen, latest, save } from "../net/saved.js";
import { session } from "../net/session.js";
import { h, redraw } from "./dom.js";
import { button, icon, iconButton } from "./parts.js";
import { say, text } from "./texts.js";

/** @typedef {import("../net/room.js").Room} Room */

/** Only a secure page has a service worker. */
export const canNotify = "serviceWorker" in navigator && "Notification" in window && !isScreen;

export const isBlocked = () => canNotify && Notification.permission === "denied";

export const isNotifying = () =>
  canNotify && Notification.permission === "granted" && latest("notifications") === true;

/** @type {Promise<ServiceWorkerRegistration> | null} */
let registration = null;
/** @type {Map<string, string>} By room: the open prompt, as of the last drawing. */
const prompts = new Map();
/** The room that is in view, and what lets the other tabs know when it no longer is. */
let inView = { code: "", release: () => {} };
/** The room in which the player took the offer, and so is told how it went. */
let askedIn = "";

/** @param {string} code */
const addressOf = (code) => `${location.origin}${location.pathname}?room=${code}`;

function startWorker() {
  registration ??= navigator.serviceWorker.register("worker.js").then(() => navigator.serviceWorker.ready);
  // It cannot be fetched while the server is down. The next notification tries again.
  return registration.catch(() => (registration = null));
}

/** With no `notification`, the room's last one is taken away. @param {string} code @param {object} [notification] */
async function tellWorker(code, notification) {
  if (isNotifying()) (await startWorker())?.active?.postMessage({ address: addressOf(code), notification });
}

/** @param {Room} room @param {string} about Tabs that tell of the same thing ring once. @param {string} title */
function notify({ code, info }, about, title) {
  const body = text("notify.tap", { game: say(`game.${info.game}`) });
  const picture = new URL("../art/icon-192.png", import.meta.url).href;
  if (document.hidden) tellWorker(code, { about, title, body, icon: picture });
}

/** A shared lock is how the worker knows that some tab shows a room, and that nobody needs calling to it. */
function followView() {
  const code = document.hidden || !isNotifying() ? "" : route.code;
  if (code === inView.code) return;
  inView.release();
  const left = new Promise((resolve) => {
    inView = { code, release: () => resolve(null) };
  });
  if (!code) return;
  navigator.locks.request(addressOf(code), { mode: "shared" }, () => left);
  tellWorker(code);
}

/** On each drawing. A turn's notification goes once that turn is over, wherever it was played. */
export function notifyOfTurns() {
  if (!canNotify) return;
  followView();
  for (const code of new Set([...prompts.keys(), ...session.rooms.keys()])) {
    const room = session.rooms.get(code);
    const prompt = room?.whole && room.prompt && !room.me?.stand_in ? room.promptKey : "";
    if (prompt === (prompts.get(code) ?? "")) continue;
    prompts.set(code, prompt);
    if (room && prompt && document.hidden) notify(room, prompt, text("web.your_turn"));
    else if (code !== inView.code) tellWorker(code);
  }
}

/** @param {Room} room @param {P.Notice} notice */
export function notifyOfArrival(room, { what, name }) {
  const seat = room.info.seats.find((each) => each.name === name);
  if (what === "joined" && room.me && seat?.player && seat !== room.me)
    notify(room, seat.player, text("notice.joined", { name }));
  if (what === "claims" && room.isHost) notify(room, `claim ${name}`, text("notice.claims", { name }));
}

/** In a tap, since browsers ask for the permission only then. @param {boolean} isWanted */
export async function switchNotifications(isWanted) {
  if (!isWanted) {
    for (const code of session.rooms.keys()) tellWorker(code);
    save({ notifications: false });
  } else if ((await Notification.requestPermission()) === "granted") {
    save({ notifications: true });
    startWorker();
  }
  redraw();
}

/** For a player who waits for others, and is about to go and send them the link. @param {Room} room */
export function notificationOffer(room) {
  if (!canNotify || !room.me) return null;
  if (askedIn === room.code && (isNotifying() || isBlocked()))
    return h("p.coach", { role: "status" }, say(isBlocked() ? "notify.blocked" : "notify.on"));
  if (isNotifying() || isBlocked() || latest("notifications") === false) return null;
  const accept = () => {
    askedIn = room.code;
    switchNotifications(true);
  };
  return h(
    ".row",
    null,
    button(".grow.with-bell", [icon("bell"), h("span", null, say("notify.offer"))], accept),
    iconButton("close", "notify.decline", () => switchNotifications(false)),
  );
}

if (canNotify) {
  // The worker says which notification was tapped.
  navigator.serviceWorker.onmessage = ({ data }) => {
    const code = new URL(data).searchParams.get("room");
    if (code !== route.code || route.replay) go(`room=${code}`);
  };
}
