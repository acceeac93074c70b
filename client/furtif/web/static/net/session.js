// The player on this server: their rooms, the lobby, and their requests.

import { redraw } from "../ui/dom.js";
import { becomePlayer, credentials, forgetToken, guestName, refreshIdentity } from "./identity.js";
import { Room } from "./room.js";
import { isScreen, save, saved } from "./saved.js";
import { Connection, Refused } from "./socket.js";
import { failure, text } from "../ui/texts.js";

export { isScreen };

/** @type {{password?: string, code?: string}} For the next hello. Neither is ever saved. */
let keys = {};
/** @type {((refusal: P.Error | null) => void) | undefined} Told what became of the transfer's code. */
let onCarried;
let isNameRefused = false;
let isSignedOut = false;
let lastLink = "";

function noteLink() {
  const link = session.welcome?.tunnel && session.welcome.public_url;
  if (!link) return;
  session.hasNewLink ||= lastLink !== "" && link !== lastLink;
  lastLink = link;
}

export const session = {
  /** @type {Omit<P.Ok, "games"> & {games?: Record<string, P.Offer> | null} | null} */
  welcome: null,
  /** @type {Map<string, Room>} */
  rooms: new Map(),
  /** @type {Map<string, P.PublicRoom>} */
  listed: new Map(),
  /** The last refusal, as a sentence. */
  complaint: "",
  /** The code of the refusal that keeps this page from the server, until the player does something. */
  shutOut: "",
  /** @type {(message: P.Message, room: Room) => void} */
  onMessage: () => {},
  /** @type {(message: P.Challenge | P.LadderChanged) => void} */
  onLadderNews: () => {},
  onWelcome: () => {},
  /** @type {(message: P.Broadcast) => void} */
  onBroadcast: () => {},
  /** Whether the tunnel's link has changed since this page opened, and the player has yet to see to it. */
  hasNewLink: false,
  /** @type {() => string[]} The rooms that the page shows. */
  looking: () => [],
};

export const connection = new Connection({
  hello: () => ({ ...(keys.code ? {} : credentials()), ...keys, looking: session.looking() }),
  welcome(reply) {
    becomePlayer(reply, Boolean(keys.code));
    if (keys.code) onCarried?.(null);
    delete keys.code; // the password stays, since a code that is typed later needs it too
    [session.welcome, session.shutOut] = [/** @type {typeof session.welcome} */ (reply), ""];
    noteLink();
    if (session.complaint === text("error.too_many_connections")) session.complaint = "";
    for (const room of session.rooms.values()) room.expectAnew();
    for (const code of session.rooms.keys()) if (!reply.rooms?.includes(code)) session.rooms.delete(code);
    session.onWelcome();
    // Only now, since the requests that follow a welcome clear the last refusal.
    if (isNameRefused) session.complaint = `${text("error.bad_name")} ${text("web.name.not_blank")}`;
    if (isSignedOut) session.complaint = text("key.signed_out");
    isNameRefused = isSignedOut = false;
  },
  refused(error) {
    const { code } = error;
    const isFirstAsking = code === "bad_password" && !keys.password;
    const isCarrying = Boolean(keys.code);
    const isAboutTheCode = isCarrying && (code === "bad_code" || code === "too_many_guesses");
    if (code === "bad_token") forgetToken();
    else if (!isFirstAsking && !isAboutTheCode && code !== "barred") complain(error);
    if (code === "bad_name") save({ name: session.welcome?.name ?? guestName(), named: false, renamed: false });
    isNameRefused ||= code === "bad_name";
    isSignedOut ||= code === "bad_token";
    if (code === "bad_code" || code === "too_many_guesses") delete keys.code;
    if (code === "bad_password" || code === "too_many_guesses") delete keys.password;
    session.shutOut = code === "bad_password" || code === "barred" ? code : "";
    if (isAboutTheCode || (isCarrying && session.shutOut)) onCarried?.(error);
    return !session.shutOut;
  },
  take(message) {
    if (message.type === "ok" && message.listed) session.listed = new Map(message.listed.reverse().map((each) => [each.room, each]));
    if (message.type === "links" && session.welcome) {
      session.welcome = { ...session.welcome, ...message, type: "ok" };
      noteLink();
    }
    if (message.type === "listing") message.entry ? session.listed.set(message.room, message.entry) : session.listed.delete(message.room);
    else if (message.type === "broadcast") session.onBroadcast(message);
    else if (message.type === "challenge" || message.type === "ladder_changed") session.onLadderNews(message);
    else if (message.type !== "ok" && "room" in message) {
      const room = session.rooms.get(message.room) ?? new Room(message.room, ask);
      session.rooms.set(room.code, room);
      if (message.type === "left") {
        session.rooms.delete(room.code);
        room.dropStage();
      }
      if (room.take(message)) session.onMessage(message, room);
      if (message.type === "room") room.pledgeIfNeeded(session.welcome?.player);
    }
  },
  changed: redraw,
});

// A code that is typed in one tab makes every tab that player.
addEventListener("storage", () => {
  if (refreshIdentity() && started && !keys.code) connection.open();
  redraw();
});

/** Connects, or does so again under a new name. @param {string} [name] */
export function connect(name) {
  refreshIdentity();
  const renamed = Boolean(name) && name !== saved.name;
  save(name ? { name, named: true, renamed: renamed || saved.renamed } : { name: saved.name || guestName() });
  if (renamed || !started) connection.open();
  started = true;
}
let started = false;

/** @param {typeof keys} more @param {typeof onCarried} [then] */
export function comeInWith(more, then = onCarried) {
  onCarried = then;
  refreshIdentity();
  [keys, session.complaint, started] = [{ ...keys, ...more }, "", true];
  save({ name: saved.name || guestName() });
  connection.open();
}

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
    if (quiet !== "all" && ![...quiet, "repeated"].includes(error.code)) complain(error);
    return null;
  }
}

const isLoopback = /^(localhost|127\..*|\[::1\])$/.test(location.hostname);

/** Whether only this machine can open the links. */
export const isUnreachable = () => isLoopback && !session.welcome?.address;

/** A shared server speaks TLS only through its tunnel. */
export const isTunnelled = () => location.protocol === "https:" && Boolean(session.welcome?.tunnel);

/** A link that others can open, even when this page is `localhost`. @param {string} query */
export function linkTo(query) {
  const address = session.welcome?.public_url ?? (isLoopback && session.welcome?.address);
  return `${address ? `${address}/` : location.origin + location.pathname}?${query}`;
}

/** @param {string} code */
export const invitation = (code) => linkTo(`room=${code}`);
