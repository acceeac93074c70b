// The rooms that this player was put out of. Each is saved until they have dismissed it.
//
// The server tells of an exit twice: at once, and at the next `hello`. So one that was told at once is marked
// `echoes`, and is kept until that `hello` even if it is dismissed.

import { latest, save } from "./saved.js";
import { isScreen } from "./session.js";

/** @typedef {{room: string, why: string, dismissed: boolean, echoes: boolean}} SavedExit */

/** The table screen shares the browser's storage, but is another player. @returns {SavedExit[]} */
const all = () => (isScreen ? [] : latest("exits"));

/** @param {SavedExit[]} exits */
function keep(exits) {
  if (!isScreen) save({ exits: exits.filter((exit) => !exit.dismissed || exit.echoes) });
}

export const unreadExits = () => all().filter((exit) => !exit.dismissed);

/** @param {string} room */
export const exitFrom = (room) => all().find((exit) => exit.room === room);

/** @param {string} room @param {string} why */
export function noteExit(room, why) {
  keep([...all().filter((exit) => exit.room !== room), { room, why, dismissed: false, echoes: true }]);
}

/** @param {P.Ok} welcome */
export function noteExitsOf(welcome) {
  const told = (welcome.exits ?? []).map(({ room, why }) => {
    const known = exitFrom(room);
    return { room, why, dismissed: Boolean(known?.echoes && known.dismissed), echoes: false };
  });
  const settled = [...told.map((exit) => exit.room), ...(welcome.rooms ?? [])];
  const others = all().filter((exit) => !settled.includes(exit.room));
  keep([...others.map((exit) => ({ ...exit, echoes: false })), ...told]);
}

/** @param {string} room @param {Partial<SavedExit>} changes */
export function amendExit(room, changes) {
  if (exitFrom(room)) keep(all().map((exit) => (exit.room === room ? { ...exit, ...changes } : exit)));
}

/** The player is back in that room. @param {string} room */
export const forgetExit = (room) => amendExit(room, { dismissed: true, echoes: false });
