// The chat: its lines, the way to write one, the bubbles that show them over the table, and what is unread.

import { session } from "../net/session.js";
import { h, redraw } from "./dom.js";
import { feed } from "./feed.js";
import { button, icon, named, oneField } from "./parts.js";
import { heard, muteFromChat } from "./people.js";
import { play } from "./sounds.js";
import { say, text } from "./texts.js";

/** @typedef {import("../net/room.js").Room} Room */

const PHRASES = [
  "chat.well_played",
  "chat.ouch",
  "chat.watch_out",
  "chat.your_turn",
  "chat.again",
  "chat.thanks",
];
const MOST_BUBBLES = 2;
/** A bubble stays for long enough to be read. */
const BUBBLE_MS = { least: 5000, aCharacter: 50 };

/** @type {WeakSet<P.ChatLine>} */
const inBubbles = new WeakSet();
/** @type {WeakSet<P.ChatLine>} */
const unread = new WeakSet();

/** A line from before the page came, or from a room that is not shown, is only marked. @param {P.ChatLine} line @param {boolean} isLive */
export function announce(line, isLive) {
  const isOwn = line.player === session.welcome?.player;
  if (!isOwn) unread.add(line);
  if (!isLive) return;
  inBubbles.add(line);
  const burst = () => {
    inBubbles.delete(line);
    redraw();
  };
  setTimeout(burst, BUBBLE_MS.least + BUBBLE_MS.aCharacter * line.text.length);
  if (!isOwn) play("chat");
}

/** @param {Room} room */
export const unreadCount = (room) => heard(room).filter((line) => unread.has(line)).length;

/** Whether anybody could answer. @param {Room} room */
export function hasCompany({ info, chat }) {
  const people = info.seats.filter((seat) => !seat.bot).length;
  return info.spectators > 0 || chat.length > 0 || info.status !== "playing" || people > 1;
}

/** Each points at its speaker's place, in a row of as many places as there are seats. @param {Room} room */
export function bubbles(room) {
  const { length } = room.info.lineup;
  const lines = heard(room).filter((line) => inBubbles.has(line));
  const drawn = lines.slice(-MOST_BUBBLES).map(({ line, seat, name, text }) => {
    const isSeated = seat !== null && seat < length;
    const props = {
      key: line,
      is: { seated: isSeated },
      vars: { x: isSeated ? (seat + 0.5) / length : 0.5 },
    };
    return h(`.bubble.seat${seat}`, props, h("p", null, named(seat, name), " ", h("bdi", null, text)));
  });
  // Screen readers are told each line by the page's own speech.
  return h(".bubbles", { "aria-hidden": true, vars: { seats: length } }, drawn);
}

/** Drawing it marks its lines as read. @param {Room} room @param {() => void} [afterPhrase] */
export function chatPanel(room, afterPhrase) {
  /** @param {string} line @param {HTMLInputElement} input */
  const send = async (line, input) => {
    input.value = "";
    if (!(await room.ask("chat", { text: line }))) input.value ||= line;
  };
  /** @param {string} key */
  const phrase = (key) =>
    button("", say(key), async () => (await room.ask("chat", { text: text(key) })) && afterPhrase?.());
  for (const line of room.chat) unread.delete(line);
  const lines = heard(room).map((each) =>
    h("li", { key: each.line }, named(each.seat, each.name), " ", h("bdi", null, each.text)),
  );
  const submit = h("button", { type: "submit", "aria-label": text("do.send") }, icon("send"));
  return h(
    "section.chat",
    null,
    lines.length > 0 && feed("room.chat", lines, room.chat.at(-1)?.line),
    afterPhrase && h(".phrases", null, PHRASES.map(phrase)),
    oneField("chat", "room.chat", { maxlength: 300, placeholder: text("web.say") }, submit, send),
    muteFromChat(room),
  );
}
