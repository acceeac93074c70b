// The player on this server: their rooms, the lobby, and their requests.

import { redraw } from "./dom.js";
import { Room } from "./room.js";
import { save, saved } from "./saved.js";
import { Connection, Refused } from "./socket.js";
import { failure, text } from "./texts.js";

export const isScreen = new URLSearchParams(location.search).has("screen");
const TOKEN = isScreen ? "screenToken" : "token";

export const session = {
  /** @type {P.Ok | null} */
  welcome: null,
  /** @type {Map<string, Room>} */
  rooms: new Map(),
  /** @type {Map<string, P.PublicRoom>} */
  listed: new Map(),
  /** The last refusal, as a sentence. */
  complaint: "",
  /** @type {(message: P.Message, room: Room) => void} */
  onMessage: () => {},
  onWelcome: () => {},
};

export const connection = new Connection({
  hello: () => ({ name: isScreen ? text("web.screen") : saved.name, token: saved[TOKEN] || null }),
  welcome(reply) {
    session.welcome = reply;
    if (session.complaint === text("error.too_many_connections")) session.complaint = "";
    save({ [TOKEN]: reply.token });
    for (const code of session.rooms.keys()) if (!reply.rooms?.includes(code)) session.rooms.delete(code);
    session.onWelcome();
  },
  refused(error) {
    if (error.code === "bad_token") save({ [TOKEN]: "" });
    else complain(error);
    if (error.code === "bad_name") save({ name: guestName(), named: false });
  },
  take(message) {
    if (message.type === "ok" && message.listed) session.listed = new Map(message.listed.reverse().map((each) => [each.room, each]));
    if (message.type === "listing") message.entry ? session.listed.set(message.room, message.entry) : session.listed.delete(message.room);
    else if (message.type !== "ok" && "room" in message) {
      const room = session.rooms.get(message.room) ?? new Room(message.room, ask);
      session.rooms.set(room.code, room);
      if (message.type === "left") session.rooms.delete(room.code);
      if (room.take(message)) session.onMessage(message, room);
      if (message.type === "room") room.pledgeIfNeeded(session.welcome?.player);
    }
  },
  changed: redraw,
});

export const guestName = () => text("web.guest", { number: 10 + Math.floor(Math.random() * 90) });

/** Connects, or does so again under a new name. @param {string} [name] */
export function connect(name) {
  const renamed = name && name !== saved.name;
  save(name ? { name, named: true } : { name: saved.name || guestName() });
  if (renamed || !started) connection.open();
  started = true;
}
let started = false;

/** @param {{code: string, message: string}} refusal */
export function complain(refusal) {
  session.complaint = failure(refusal);
  redraw();
}

/** A request whose refusal is shown as a sentence. @param {string} type @param {object} [fields] @param {string[] | "all"} [quiet] */
export async function ask(type, fields, quiet = []) {
  if (quiet !== "all") session.complaint = "";
  try {
    return await connection.request(type, fields);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    if (quiet !== "all" && !quiet.includes(error.code)) complain(error);
    return null;
  }
}

const isLoopback = /^(localhost|127\..*|\[::1\])$/.test(location.hostname);

/** Whether only this machine can open the links. */
export const isUnreachable = () => isLoopback && !session.welcome?.address;

/** A link that others can open, even when this page is `localhost`. @param {string} query */
export function linkTo(query) {
  const address = isLoopback && session.welcome?.address;
  return `${address ? `${address}/` : location.origin + location.pathname}?${query}`;
}

/** @param {string} code */
export const invitation = (code) => linkTo(`room=${code}`);
