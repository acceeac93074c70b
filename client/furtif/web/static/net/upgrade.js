// After the server is upgraded, the page reloads to take the new code, but only when that loses nothing.

import { isStored } from "./saved.js";
import { connection, session } from "./session.js";

const OWN_VERSION = /static\/(\w+)\//.exec(import.meta.url)?.[1];

let isReloading = false;

/** Whether the player is in the middle of something that only this page holds. */
function isBusy() {
  const fields = [...document.querySelectorAll("input")];
  return (
    fields.some((field) => field === document.activeElement || field.value !== field.defaultValue) ||
    Boolean(document.querySelector("dialog, .dock [aria-pressed=true][aria-disabled=false]")) ||
    Boolean(session.complaint)
  );
}

/** Whether the room would not notice a reload. @param {import("./room.js").Room} room */
function canSpare({ me, info, state }) {
  if (!me) return true;
  // Between games, a deal could come meanwhile, and leave this player out of the shuffle.
  if (info.status !== "playing" || info.rated) return false;
  return !state.prompt || (state.prompt.ms_left === null && !state.prompt.race);
}

const isOutdated = () => connection.version !== "" && connection.version !== OWN_VERSION;

/** Files fetched now would be the new version's, and may not fit this page. If so, it reloads. */
export function mustReloadFirst() {
  if (!isReloading && isOutdated() && isStored()) {
    isReloading = true;
    location.reload();
  }
  return isReloading;
}

/** @param {import("./room.js").Room | null} room The one that is shown. @param {boolean} isHome */
export function upgradeIfSafe(room, isHome) {
  if (!isOutdated() || isReloading || !connection.isIdle) return;
  // Where storage is refused, a reload would forget who the player is.
  if (!(room ? canSpare(room) : isHome) || isBusy() || !isStored()) return;
  isReloading = true;
  location.reload();
}
