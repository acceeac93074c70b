// The games' sounds, synthesised with WebAudio: there is nothing to download.

/**
 * One voice of a sound: its timbre, its start and length in seconds, its loudness, its pitch in hertz,
 * and the pitch that it slides to, if it does.
 * @typedef {[timbre: keyof typeof TIMBRES, start: number, length: number, gain: number, from: number, to?: number]} Voice
 */

/**
 * `wave` is an oscillator's shape, or null for noise in a band around the pitch.
 * `attack` is the share of a voice's length over which it swells.
 */
const TIMBRES = /** @type {const} */ ({
  pluck: { wave: "triangle", attack: 0.015 },
  pure: { wave: "sine", attack: 0.02 },
  snap: { wave: null, attack: 0.05 },
  wind: { wave: null, attack: 0.45 },
});

// A pentatonic scale, so that sounds that overlap still agree.
const [D4, E4, G4, A4, B4, D5, E5, G5, A5, B5] = [294, 330, 392, 440, 494, 587, 659, 784, 880, 988];

// biome-ignore format: one sound a line
const SOUNDS = /** @satisfies {Record<string, Voice[]>} */ ({
  turn: [["pluck", 0, 0.35, 0.18, D5], ["pluck", 0.11, 0.55, 0.18, A5]],
  flip: [["snap", 0, 0.06, 0.3, 1800, 3200], ["snap", 0.05, 0.07, 0.35, 1200]],
  dash: [["wind", 0, 0.36, 0.4, 450, 2400]],
  clash: [["snap", 0, 0.09, 0.25, 3200], ["pure", 0, 0.5, 0.1, 1319], ["pure", 0, 0.35, 0.06, 1976], ["pure", 0, 0.2, 0.04, 3150], ["pure", 0, 0.16, 0.14, 220, 110]],
  strike: [["wind", 0, 0.12, 0.3, 2600, 900], ["pluck", 0.08, 0.16, 0.28, 300, 120]],
  block: [["pure", 0, 0.1, 0.26, E5, 600], ["snap", 0, 0.03, 0.2, 1700], ["pure", 0.08, 0.14, 0.26, B4, 450]],
  // A phone's speaker cannot play the drum's low note: the pluck above it is what carries.
  wound: [["pure", 0, 0.55, 0.24, 150, 55], ["pluck", 0, 0.3, 0.15, E4, 140], ["snap", 0, 0.2, 0.3, 800, 250]],
  ki: [["wind", 0, 0.55, 0.12, 600, 1400], ["pure", 0.12, 0.45, 0.07, G5], ["pure", 0.25, 0.5, 0.06, B5]],
  dodge: [["wind", 0, 0.3, 0.28, 3000, 600], ["pure", 0.04, 0.18, 0.06, D5, 2 * D5]],
  chat: [["pure", 0, 0.09, 0.14, E5, G5], ["pure", 0.07, 0.18, 0.12, B5]],
  tick: [["pure", 0, 0.08, 0.24, G5, 740], ["snap", 0, 0.02, 0.15, 2200]],
  go: [["pluck", 0, 0.45, 0.16, G5], ["pluck", 0, 0.45, 0.12, 2 * D5], ["pure", 0, 0.2, 0.14, 200, 90]],
  win: [["pluck", 0, 0.3, 0.16, G4], ["pluck", 0.1, 0.3, 0.16, B4], ["pluck", 0.2, 0.3, 0.16, D5], ["pluck", 0.3, 0.3, 0.16, E5], ["pluck", 0.42, 0.55, 0.18, G5], ["pluck", 0.42, 0.55, 0.1, G4]],
  lose: [["pluck", 0, 0.35, 0.16, A4], ["pluck", 0.17, 0.35, 0.16, G4], ["pluck", 0.34, 0.35, 0.16, E4], ["pluck", 0.51, 0.46, 0.16, D4]],
});

/** @typedef {keyof typeof SOUNDS} Sound */

/** @type {AudioContext | undefined} */
let context;
/** @type {AudioBuffer | undefined} */
let hiss;
let isWanted = () => false;

/**
 * Plays a sound now, or not at all: one that waited for the context to wake would come at the wrong moment.
 * @param {Sound} name
 */
export function play(name) {
  try {
    if (context?.state !== "running" || !isWanted()) return;
    const now = context.currentTime;
    for (const voice of SOUNDS[name]) schedule(context, now, voice);
  } catch {
    // A sound says nothing that the screen does not, so the game goes on without it.
  }
}

/**
 * Wakes the audio inside each tap or key press, the only place where browsers allow it.
 * Once is not enough: iOS suspends or "interrupts" it again at each screen lock.
 * @param {() => boolean} isOn whether the player wants sound
 */
export function keepAlive(isOn) {
  isWanted = isOn;
  // Capturing sees the events that a handler stops. Bubbling sees the very tap that turns sound on.
  for (const type of ["pointerup", "touchend", "click", "change", "keydown"]) {
    for (const capture of [true, false]) addEventListener(type, wake, { capture, passive: true });
  }
}

function wake() {
  try {
    if (!isWanted()) return;
    if (!context || context.state === "closed") context = new AudioContext();
    if (context.state !== "running") context.resume().catch(() => {});
  } catch {
    // This browser has no audio, or refuses it for now: the next tap tries again.
  }
}

/**
 * @param {AudioContext} audio
 * @param {number} now
 * @param {Voice} voice
 */
function schedule(audio, now, [timbre, start, length, gain, from, to = from]) {
  const { wave, attack } = TIMBRES[timbre];
  const begin = now + start;
  const end = begin + length;

  const source = wave ? new OscillatorNode(audio, { type: wave }) : noise(audio);
  const tuned =
    source instanceof OscillatorNode ? source : new BiquadFilterNode(audio, { type: "bandpass", Q: 1.4 });
  if (tuned !== source) source.connect(tuned);
  tuned.frequency.setValueAtTime(from, begin).exponentialRampToValueAtTime(to, end);

  const envelope = new GainNode(audio, { gain: 0 });
  envelope.gain
    .setValueAtTime(0, begin)
    .linearRampToValueAtTime(gain, begin + length * attack)
    .exponentialRampToValueAtTime(gain / 200, end);
  tuned.connect(envelope).connect(audio.destination);

  source.onended = () => envelope.disconnect();
  source.start(begin);
  source.stop(end);
}

/** @param {AudioContext} audio */
function noise(audio) {
  if (!hiss) {
    hiss = audio.createBuffer(1, audio.sampleRate, audio.sampleRate);
    const samples = hiss.getChannelData(0);
    for (let i = 0; i < samples.length; i++) samples[i] = Math.random() * 2 - 1;
  }
  return new AudioBufferSourceNode(audio, { buffer: hiss });
}
