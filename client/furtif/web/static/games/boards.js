// The games that this page can show. Each is fetched when a room or a replay first needs it.

import { mustReloadFirst } from "../net/upgrade.js";
import { redraw } from "../ui/dom.js";

/** @typedef {import("../net/room.js").Room} Room @typedef {import("../ui/dom.js").Child} Child */
/**
 * All that the screens know of a game. With a `director`, its events are played as scenes.
 * `press` takes a key, and returns whether it picked something. `takeState` is told of each live state.
 * @typedef {{
 *   stage(room: Room, bubbles: Child): Child, facts(room: Room): Child[], question(room: Room, prompt: P.Prompt): Child,
 *   controls(room: Room): Child, verdict(room: Room): Child, extras(room: Room): Child, hands(room: Room, frame: P.Frame): Child,
 *   narrate(room: Room, events?: P.Event[]): (() => Child)[], isScored: boolean,
 *   director?: import("../ui/stage.js").Director<any>, help?(room: Room): Child, portrait?(seat: number): Child,
 *   press?(room: Room, key: string): boolean, takeState?(room: Room): void,
 *   isTellingTheEnd?(room: Room): boolean,
 * }} Board
 */

/** @type {Record<string, () => Promise<Board>>} */
const BOARDS = {
  rest: () => import("./rest/board.js"),
  royaumes: () => import("./royaumes/board.js"),
};

/** @type {Map<string, Promise<void>>} */
const fetching = new Map();
/** @type {Map<string, Board | "failed">} */
const loaded = new Map();

/**
 * Art is fetched into the cache now, because a sprite that fails when it is first shown stays blank.
 * @param {string} href @returns {Promise<unknown> | undefined} Until it has come. `import` waits for a module.
 */
function load(href) {
  if (href.endsWith(".svg")) return fetch(href).then((response) => response.blob());
  const isStyle = href.endsWith(".css");
  const element = Object.assign(document.createElement("link"), {
    href,
    rel: isStyle ? "stylesheet" : "modulepreload",
  });
  document.head.append(element);
  return isStyle ? new Promise((onload, onerror) => Object.assign(element, { onload, onerror })) : undefined;
}

/** The page lists the files of each game and of the editor, so that they load side by side. @param {string} folder */
export function loadFilesOf(folder) {
  const files = document.querySelector(`meta[name="files of ${folder}"]`)?.getAttribute("content");
  return files?.split(" ").map(load) ?? [];
}

/** @param {string} game */
async function fetchFiles(game) {
  try {
    const [board] = await Promise.all([BOARDS[game](), ...loadFilesOf(game)]);
    loaded.set(game, board);
  } catch {
    loaded.set(game, "failed");
  }
  redraw();
}

/** Settles once the game has loaded, or failed to. @param {string} game */
export function fetchBoard(game) {
  if (!fetching.has(game) && !mustReloadFirst()) fetching.set(game, fetchFiles(game));
  return fetching.get(game);
}

/** Starts to fetch it, if need be. @param {string} game @returns {Board | "loading" | "failed"} */
export function loadBoard(game) {
  fetchBoard(game);
  return loaded.get(game) ?? "loading";
}

/** None while the room has no game to show, or its files have yet to come. @param {Room} room */
export function boardOf(room) {
  const board = room.state.view ? loadBoard(room.state.view.game) : undefined;
  return typeof board === "object" ? board : undefined;
}
