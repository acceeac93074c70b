// The games that this page can show.

import * as rest from "./rest/board.js";
import * as royaumes from "./royaumes/board.js";

/** @typedef {import("../net/room.js").Room} Room @typedef {import("../ui/dom.js").Child} Child */
/**
 * All that the screens know of a game. With a `director`, its events are played as scenes.
 * `press` takes a key, and returns whether it picked something.
 * @typedef {{
 *   stage(room: Room, bubbles: Child): Child, facts(room: Room): Child[], question(room: Room, prompt: P.Prompt): Child,
 *   controls(room: Room): Child, verdict(room: Room): Child, extras(room: Room): Child, hands(room: Room, frame: P.Frame): Child,
 *   narrate(room: Room, events?: P.Event[], isPast?: boolean): (() => Child)[], isScored: boolean,
 *   director?: import("../ui/stage.js").Director<any>, help?(room: Room): Child, portrait?(seat: number): Child,
 *   press?(room: Room, key: string): boolean,
 * }} Board
 */

/** @type {Record<string, Board>} */
export const BOARDS = { rest, royaumes };

/** @param {Room} room @returns {Board | undefined} */
export const boardOf = (room) => BOARDS[room.state.view?.game ?? ""];
