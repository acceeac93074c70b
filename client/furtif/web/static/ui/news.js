// What has just changed about the people at a table. It shows in the dock for a while, and stays in the log.

import { h, redraw } from "./dom.js";

/** @typedef {import("../net/room.js").Room} Room @typedef {() => import("./dom.js").Child} Wording */

const SHOWN_MS = 12_000;
/** The other notices have a place of their own on the table, or change nothing for a player. */
const WORTH_SHOWING = ["left", "removed", "stand_in", "back", "host"];

/** @type {WeakMap<Room, Wording[]>} */
const shown = new WeakMap();

/** The notices of one message replace those of the last. @param {Room} room @param {{what: string, name: string, line: Wording}[]} notices */
export function announceNews(room, notices) {
  const lines = notices
    .filter(({ what, name }) => WORTH_SHOWING.includes(what) && name !== room.me?.name)
    .map(({ line }) => line);
  if (!lines.length || room.info.status !== "playing") return;
  shown.set(room, lines);
  setTimeout(() => {
    if (shown.get(room) === lines) shown.delete(room);
    redraw();
  }, SHOWN_MS);
}

/** @param {Room} room */
export function news(room) {
  const lines = room.info.status === "playing" && shown.get(room);
  return (
    lines &&
    h(
      "p.warning",
      null,
      lines.map((line) => [line(), " "]),
    )
  );
}
