// Keeps the screen on during a game, where the page is secure: a phone that locks misses its turn.

import { redraw } from "./dom.js";

/** A game in which nothing has happened for this long must not drain the battery. */
const IDLE_MS = 10 * 60_000;

/** @type {Promise<WakeLockSentinel | null> | null} */
let lock = null;
/** Names the step of the game that is in view. Empty when there is none. */
let step = "";
let isIdle = false;
let timer = 0;

function fallIdle() {
  isIdle = true;
  redraw();
}

/**
 * On each drawing. Browsers take the lock from a hidden page, so it is asked for again on coming back.
 * @param {import("../net/room.js").Room | null} room The one that is shown.
 */
export function keepAwake(room) {
  if (!("wakeLock" in navigator)) return;
  const isInPlay = room?.info.status === "playing" && !room.state.paused && !document.hidden;
  const now = isInPlay ? `${room.code} ${room.state.seq}` : "";
  if (now !== step) {
    [step, isIdle] = [now, false];
    clearTimeout(timer);
    if (step) timer = setTimeout(fallIdle, IDLE_MS);
  }
  // A battery saver may refuse it, and the game goes on without.
  if (step && !isIdle) lock ??= navigator.wakeLock.request("screen").catch(() => null);
  else {
    lock?.then((sentinel) => sentinel?.release());
    lock = null;
  }
}
