// Which screen the address asks for, and the way into its room.

import { askBeforeGoing, gameInHand, turnAwayFrom } from "../screens/going.js";
import { fetchHistory } from "../screens/history.js";
import { fetchLadder } from "../screens/ladder.js";
import { redraw } from "../ui/dom.js";
import { dropReport } from "../ui/notices.js";
import { closeDialog } from "../ui/parts.js";
import { myClaim, myPlaceInQueue } from "../ui/people.js";
import { amendExit } from "./exits.js";
import { pledge } from "./fairness.js";
import { saved } from "./saved.js";
import { ask, connect, connection, isScreen, session } from "./session.js";
import { Refused } from "./socket.js";

export const route = {
  /** As the address gives it; empty at home. */
  code: "",
  /** A digest, when the address is a replay's. */
  replay: "",
  /** @type {string | null} The editor's page, when the address is the editor's. */
  editor: null,
  watching: false,
  /** Why the room cannot be entered: an error's code, or the `why` of a `left`. */
  barred: "",
  needsName: false,
  /** @type {P.PublicRoom | null} What the room is, for somebody who has yet to give a name. */
  invitation: null,
  /** @type {P.ClaimableSeat[]} The seats there that a player who is not recognised can ask for. */
  claimable: [],
  /** @type {number | null} The one that they have chosen, until it has been asked for. */
  claims: null,
  /** Whether to wait in the queue if no seat is free. */
  queues: false,
};

const LONGEST_CODE = 512;
/** The refusals that a player meets at their own table, when the server takes them for somebody else. */
const MAY_BE_MINE = ["in_progress", "room_full", "removed", "replaced", "cannot_claim"];

// Or else Back would scroll the home page past its notices.
history.scrollRestoration = "manual";

let created = "";
/** Whether the player has just asked for this room. A reload or a reconnection has not, and undoes no removal. */
let isAsked = false;
/** The address that is shown, which Back replaces before the page can object. */
let shownAddress = location.href;
let isBackAgreed = false;

export const isHome = () => !route.code && !route.replay && route.editor === null;

/** The rooms at which this page counts as present. The table screen is never a player. */
export function looking() {
  const isShown = route.code && !route.replay && !route.barred && !route.needsName && !isScreen;
  return isShown ? [route.code.slice(0, LONGEST_CODE)] : [];
}

/** Offline, the next `hello` says it. A `look` that waited would tell of a page that is no longer shown. */
function look() {
  if (connection.online) ask("look", { rooms: looking() }, "all");
}

/** The game that a change of address would take the player from. @param {string} query */
function gameLeftBy(query) {
  const room = gameInHand();
  return room?.code === new URLSearchParams(query).get("room") ? null : room;
}

/** At the player's request. In a game, they are first told what follows. @param {string} [query] */
export function go(query = "") {
  const move = () => {
    history.pushState(null, "", query ? `?${query}` : location.pathname);
    follow(true);
  };
  const room = gameLeftBy(query);
  if (room) askBeforeGoing(room, move);
  else move();
}

/** In place of an address that Back must not return to. @param {string} query @param {boolean} [asked] */
export function replaceRoute(query, asked = false) {
  history.replaceState(null, "", query ? `?${query}` : location.pathname);
  follow(asked);
}

/** Back or Forward cannot be cancelled, so in a game the room's address is put back while the player decides. */
export function takeHistoryMove() {
  const room = isBackAgreed ? null : gameLeftBy(location.search);
  isBackAgreed = false;
  if (!room) return follow();
  history.pushState(null, "", shownAddress);
  askBeforeGoing(room, () => {
    isBackAgreed = true;
    history.back();
  });
}

export function follow(asked = false) {
  const query = new URLSearchParams(location.search);
  const before = session.rooms.get(route.code);
  if (before?.whole && before.code !== query.get("room")) turnAwayFrom(before);
  if (route.barred) amendExit(route.code, { dismissed: true });
  const queues = query.has("sit") && !isScreen;
  Object.assign(route, {
    code: query.get("room") ?? "",
    replay: query.get("replay") ?? "",
    editor: query.has("room") || query.has("replay") ? null : query.get("editor"),
    watching: !queues && (isScreen || query.has("watch")),
    queues,
    barred: "",
    invitation: null,
    claimable: [],
    claims: null,
  });
  route.needsName = Boolean(route.code) && !saved.named && !isScreen && !saved.token;
  [isAsked, shownAddress] = [asked, location.href];
  dropReport();
  closeDialog();
  scrollTo(0, 0);
  connect();
  if (connection.online) arrive();
}

/** The room that the address names cannot be shown. @param {string} why */
export function bar(why) {
  [route.barred, route.needsName] = [why, false];
  closeDialog();
  look();
  if (MAY_BE_MINE.includes(why)) readInvitation(route.code);
}

/** @param {string} name @param {number | null} [claims] The seat to ask for. */
export function enterAs(name, claims = null) {
  [route.needsName, route.barred, route.claims, isAsked] = [false, "", claims, true];
  const wasOnline = connection.online && name === saved.name;
  connect(name);
  if (wasOnline) arrive();
  redraw();
}

/** On every connection and every change of address. */
export async function arrive() {
  const { code } = route;
  ask("lobby", { follow: isHome() });
  if (isHome()) fetchLadder();
  if (isHome()) fetchHistory();
  const member = code === created || session.rooms.has(code) || session.welcome?.rooms?.includes(code);
  route.needsName = Boolean(code) && !route.barred && !member && !saved.named && !isScreen;
  look();
  if (route.needsName && !route.replay) await readInvitation(code);
  if (!code || route.barred || route.replay || route.needsName) return redraw();
  const unasked = !isAsked;
  isAsked = false;
  // A member does not join again: their quick match may be moving, and that would seat them in the old room.
  const hasPlace = member && route.claims === null && (await holdsPlaceIn(code));
  if (route.code !== code || route.barred) return;
  if (hasPlace) settleAt(code);
  else await enterRoom(code, unasked);
  redraw();
}

/** A wrong code is refused before a name is asked. @param {string} code */
async function readInvitation(code) {
  try {
    const { invitation, claimable } = await connection.request("invitation", { room: code });
    if (route.code === code) Object.assign(route, { invitation, claimable });
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    if (route.code === code) bar(error.code);
  }
}

/** Whether the player already has what the address asks for. @param {string} code */
async function holdsPlaceIn(code) {
  const room = (await ask("sync", { room: code }, "all")) && session.rooms.get(code);
  return Boolean(room?.whole && (route.watching || room.me || myPlaceInQueue(room) || myClaim(room)));
}

/** @param {string} code @param {boolean} unasked */
async function enterRoom(code, unasked) {
  const { claims: seat, watching, queues: queue } = route;
  route.claims = null;
  const way = () => {
    if (seat !== null) return connection.request("claim", { room: code, seat });
    if (watching) return connection.request("watch", { room: code, unasked });
    return connection.request("join", { room: code, unasked, pledge: pledge(), queue });
  };
  try {
    const { room } = await way();
    route.watching &&= seat === null;
    if (room && route.code === code) settleAt(room);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    if (route.code === code) bar(error.code);
  }
}

/** The address loses what was only for the way in. @param {string} room */
function settleAt(room) {
  [route.code, route.queues] = [room, false];
  history.replaceState(null, "", `?room=${room}${isScreen ? "&screen" : route.watching ? "&watch" : ""}`);
  shownAddress = location.href;
}

/** @param {string} game @param {object} options @param {{bots?: string[], start?: boolean}} [then] */
export const create = (game, options, then = {}) => oneAtATime(() => openRoom(game, options, then));

let isOpening = false;

/** Offline or on a slow network, a button seems to do nothing, and is tapped again. @param {() => Promise<void>} open */
async function oneAtATime(open) {
  if (isOpening) return;
  isOpening = true;
  await open().finally(() => (isOpening = false));
}

/** @param {string} game @param {object} options @param {{bots?: string[], start?: boolean}} then */
async function openRoom(game, options, then) {
  const room = (await ask("create", { game, options, pledge: pledge() }))?.room;
  if (!room) return;
  created = room;
  for (const level of then.bots ?? []) await ask("add_bot", { room, level });
  if (then.start) await ask("start", { room });
  go(`room=${room}`);
}

/** @param {string} replay @param {number} step @param {number} seat */
export const playOn = (replay, step, seat) => oneAtATime(() => enter("play_on", { replay, step, seat }));

export const quickMatch = () => oneAtATime(() => enter("quick_match", { pledge: pledge(), movable: true }));

/** @param {string} type @param {object} fields */
async function enter(type, fields) {
  created = (await ask(type, fields))?.room ?? "";
  if (created) go(`room=${created}`);
}
