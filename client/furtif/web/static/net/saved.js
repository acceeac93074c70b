// What this browser remembers. Where storage is refused, it lasts until the page closes.

const FORMAT = 1;
const KEY = `furtif ${location.pathname}`;
/** The editor's draft is large, so it is kept apart. */
export const DRAFT_KEY = `furtif draft ${location.pathname}`;

export const isScreen = new URLSearchParams(location.search).has("screen");

const fresh = {
  format: FORMAT,
  token: "",
  /** The table screen is a spectator of its own, so that it never shows the hand of whoever opened it. */
  screenToken: "",
  name: "",
  /** Whether the player chose that name. */
  named: false,
  /** Whether the server has yet to be told of it. */
  renamed: false,
  language: "",
  theme: "",
  sound: false,
  vibration: true,
  /** @type {boolean | null} Null until the player has been asked. */
  notifications: null,
  /** What "Play a bot" opens. */
  practice: { level: "normal", opponents: 1 },
  /** What "Play alone" and "With a bot" open. */
  adventure: { hero: "alec", difficulty: "medium" },
  /** @type {Record<string, number>} By code: when each game that is kept was last played here. */
  played: {},
  /** @type {string[]} The explanations that were read. */
  tips: [],
  /** @type {Record<string, string>} Pledged entropy, by its hash. */
  unspent: {},
  /** @type {Record<string, import("./fairness.js").Notes>} By commitment. */
  deals: {},
  /** @type {{digest: string, game: string, lineup: string[]}[]} The last games played, from before the server kept a history. */
  replays: [],
  /** @type {import("./exits.js").SavedExit[]} */
  exits: [],
  /** @type {string[]} The players whose chat is hidden. */
  muted: [],
  /** What the last rated game did to the rating. The ladder does not say which game its `change` is for. */
  lastRated: { digest: "", change: 0 },
};

/** @returns {Partial<typeof fresh>} */
function stored() {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "{}");
  } catch {
    return {};
  }
}

export const saved = { ...fresh, ...stored() };

/** Whether what was saved would outlive a reload. */
export const isStored = () => "format" in stored();

export function hasDraft() {
  try {
    return DRAFT_KEY in localStorage;
  } catch {
    return false;
  }
}

/** With what another tab has saved since. @template {keyof typeof fresh} K @param {K} key @returns {(typeof fresh)[K]} */
export const latest = (key) => ({ ...saved, ...stored() })[key];

/** @param {Partial<typeof fresh>} changes */
export function save(changes) {
  Object.assign(saved, changes);
  try {
    // Read again, so as not to undo another tab's changes.
    localStorage.setItem(KEY, JSON.stringify({ ...saved, ...stored(), ...changes }));
  } catch {}
}
