// What has just changed about the people at a table. It shows in the dock for a while, and stays in the log.

import { session } from "../net/session.js";
import { h, redraw } from "./dom.js";

/** @typedef {import("../net/room.js").Room} Room @typedef {() => import("./dom.js").Child} Wording */

const SHOWN_MS = 12_000;
const MOST_SHOWN = 3;
/** The other notices have a place of their own on the table, or change nothing for a player. */
const WORTH_SHOWING = ["left", "removed", "stand_in", "back", "host", "handed_over"];

/** @type {WeakMap<Room, Wording[]>} */
const shown = new WeakMap();

/** @param {Room} room @param {P.Notice} notice @param {Wording} line */
export function announceNews(room, { what, name }, line) {
  const me = room.info.seats.find((seat) => seat.player === session.welcome?.player);
  if (!WORTH_SHOWING.includes(what) || name === me?.name || room.info.status !== "playing") return;
  shown.set(room, [...(shown.get(room) ?? []), line]);
  setTimeout(() => {
    shown.get(room)?.shift();
    redraw();
  }, SHOWN_MS);
}

/** @param {Room} room */
export function news(room) {
  const lines = room.info.status === "playing" ? (shown.get(room) ?? []).slice(-MOST_SHOWN) : [];
  return (
    lines.length > 0 &&
    h(
      "p.warning.news",
      null,
      lines.map((line) => [line(), " "]),
    )
  );
}
