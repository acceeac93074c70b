// Reaching a player who is not looking: speech, sound and vibration.

import { saved } from "../net/saved.js";
import { spoken } from "./dom.js";
import { keepAlive, play } from "./sounds.js";

/** Screen readers follow this one region, so each line is read once and the table is never read again. @param {import("./dom.js").Child} line */
export function speak(line) {
  const speech = /** @type {HTMLElement} */ (document.getElementById("speech"));
  speech.append(Object.assign(document.createElement("p"), { textContent: spoken(line) }));
  if (speech.childElementCount > 300) speech.firstElementChild?.remove();
}

keepAlive(() => saved.sound);

/** Desktop browsers have `vibrate` too, and nothing to shake. */
export const canVibrate = "vibrate" in navigator && navigator.maxTouchPoints > 0;

export function yourTurn() {
  play("turn");
  // Browsers refuse, loudly, until the page has been touched.
  if (saved.vibration && canVibrate && navigator.userActivation?.hasBeenActive !== false)
    navigator.vibrate(60);
}
