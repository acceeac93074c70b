// Reaching a player who is not looking: speech, sound and vibration.

import { spoken } from "./dom.js";
import { saved } from "./saved.js";

/** Screen readers follow this one region, so each line is read once and the table is never read again. @param {import("./dom.js").Child} line */
export function speak(line) {
  const speech = /** @type {HTMLElement} */ (document.getElementById("speech"));
  speech.append(Object.assign(document.createElement("p"), { textContent: spoken(line) }));
  if (speech.childElementCount > 300) speech.firstElementChild?.remove();
}

/** @type {AudioContext | undefined} */
let audio;

export function yourTurn() {
  // Browsers refuse both, loudly, until the page has been touched.
  if (navigator.userActivation && !navigator.userActivation.hasBeenActive) return;
  if (saved.vibration) navigator.vibrate?.(60);
  if (!saved.sound) return;
  audio ??= new AudioContext();
  for (const [pitch, delay] of [[660, 0], [880, 0.11]]) {
    const tone = new OscillatorNode(audio, { frequency: pitch, type: "triangle" });
    const volume = new GainNode(audio, { gain: 0.15 });
    const start = audio.currentTime + delay;
    volume.gain.setTargetAtTime(0, start + 0.04, 0.06);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.4);
  }
}
