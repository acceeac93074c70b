// Which screen the address asks for, and the way into its room.

import { redraw } from "./dom.js";
import { pledge } from "./fairness.js";
import { fetchLadder } from "./ladder.js";
import { closeDialog } from "./parts.js";
import { saved } from "./saved.js";
import { ask, connect, connection, isScreen, session } from "./session.js";
import { Refused } from "./socket.js";

export const route = {
  /** As the address gives it; empty at home. */
  code: "",
  /** A digest, when the address is a replay's. */
  replay: "",
  watching: false,
  /** Why the room cannot be entered: an error's code, or `removed`. */
  barred: "",
  needsName: false,
  /** Watching only until a seat is free. */
  wantsSeat: false,
};

let created = "";
/** The rooms that this page walked out of. It may be back in one before the server's farewell arrives. */
export const leaving = new Set();

/** @param {string} [query] */
export function go(query = "") {
  history.pushState(null, "", query ? `?${query}` : location.pathname);
  follow();
}

export function follow() {
  const query = new URLSearchParams(location.search);
  // A seat in a game is kept for later; any other place in the room would only make its table wait.
  const left = session.rooms.get(route.code);
  if (left?.whole && left.code !== query.get("room") && !(left.me && left.info.status === "playing")) {
    leaving.add(left.code);
    left.ask("leave");
  }
  Object.assign(route, { code: query.get("room") ?? "", replay: query.get("replay") ?? "", watching: isScreen || query.has("watch"), wantsSeat: query.has("sit"), barred: "" });
  route.needsName = Boolean(route.code) && !saved.named && !isScreen && !saved.token;
  closeDialog();
  scrollTo(0, 0);
  if (!route.needsName) connect();
  if (connection.online) arrive();
}

/** @param {string} name */
export function enterAs(name) {
  route.needsName = false;
  const wasOnline = connection.online && name === saved.name;
  connect(name);
  if (wasOnline) arrive();
  redraw();
}

/** On every connection and every change of address. */
export async function arrive() {
  const { code } = route;
  ask("lobby", { follow: !code && !route.replay });
  if (!code && !route.replay) fetchLadder();
  if (!code || route.barred) return;
  const member = code === created || session.rooms.has(code) || session.welcome?.rooms?.includes(code);
  route.needsName = !member && !saved.named && !isScreen;
  if (route.needsName) return redraw();
  try {
    const { room } = await connection.request(route.watching ? "watch" : "join", { room: code, pledge: route.watching ? null : pledge() });
    if (room && route.code === code) {
      route.code = room;
      history.replaceState(null, "", `?room=${room}${isScreen ? "&screen" : route.watching ? "&watch" : ""}`);
    }
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    if (route.code === code) route.barred = error.code;
  }
  redraw();
}

/** @param {string} game @param {object} options @param {{bot?: boolean, start?: boolean}} [then] */
export async function create(game, options, then = {}) {
  const room = (await ask("create", { game, options, pledge: pledge() }))?.room;
  if (!room) return;
  created = room;
  if (then.bot) await ask("add_bot", { room, level: "normal" });
  if (then.start) await ask("start", { room });
  go(`room=${room}`);
}

/** @param {string} replay @param {number} step @param {number} seat */
export const playOn = (replay, step, seat) => enter("play_on", { replay, step, seat });

export const quickMatch = () => enter("quick_match", { pledge: pledge() });

/** @param {string} type @param {object} fields */
async function enter(type, fields) {
  created = (await ask(type, fields))?.room ?? "";
  if (created) go(`room=${created}`);
}
