// Keeps a room's stage in step with the game, live or in a replay, and passes keys on to its board.

import { boardOf } from "../games/boards.js";
import { redraw } from "./dom.js";
import { Cast, hasDialog } from "./parts.js";
import { Stage } from "./stage.js";

/** @typedef {import("../net/room.js").Room} Room */

/** A race's countdown must be seen whole. */
const RACE_COUNTDOWN_SECONDS = 3;

/** How long a scene may last without taking any of the player's time. @param {Room} room */
function secondsFree({ state: { prompt }, clock }) {
  if (!prompt || (prompt.ms_left === null && !prompt.race)) return Infinity;
  return Math.max(0, clock.startsIn - (prompt.race ? RACE_COUNTDOWN_SECONDS : 0));
}

/** On each step of a live game. @param {Room} room @param {P.Event[]} events @param {boolean} isShown */
export function stageStep(room, events, isShown) {
  const { view } = room.state;
  if (view)
    stageOf(room)?.play(events, view, new Cast(room), isShown && !document.hidden ? secondsFree(room) : 0);
}

/** None for a game that has no scenes. @param {Room} room */
export function stageOf(room) {
  const [{ view }, director] = [room.state, boardOf(room)?.director];
  if (view && director) room.stage ??= new Stage(director, view);
  return room.stage;
}

/** In a replay. Only a step onwards is played. @param {Room} room @param {P.Frame[]} frames Up to the one shown. @param {boolean} onwards */
export function stageFrames(room, frames, onwards) {
  const director = boardOf(room)?.director;
  const known = onwards && frames.length > 1 ? frames.slice(0, -1) : frames;
  const [start, end] = [known[known.length - 1], frames[frames.length - 1]];
  if (!director || !start.view || !end.view) return;
  room.stage?.skip();
  room.stage = new Stage(director, start.view);
  room.stage.recall(
    known.map((frame) => frame.events),
    start.view,
    new Cast(room),
  );
  if (start !== end) room.stage.play(end.events, end.view, new Cast(room));
}

/** A key skips a scene, or picks something, which Enter then plays. @param {KeyboardEvent} event @param {Room | null} room */
export function pressKey(event, room) {
  const isTyping = event.target instanceof HTMLInputElement;
  if (!room || isTyping || hasDialog() || event.ctrlKey || event.metaKey || event.altKey || event.repeat)
    return;
  if (event.key.length > 1 && event.key !== "Enter" && event.key !== "Escape") return;
  if (room.stage?.isPlaying) {
    room.stage.skip();
    // Enter on the main button would otherwise play what the present has put there.
    if (event.target instanceof Element && event.target.closest(".dock")) event.preventDefault();
  }
  // A French keyboard gives digits only with Shift.
  const digit = /^Digit(\d)$/.exec(event.code)?.[1];
  if (!boardOf(room)?.press?.(room, digit ?? event.key)) return;
  event.preventDefault();
  redraw();
  queueMicrotask(() => /** @type {HTMLElement | null} */ (document.querySelector(".confirm"))?.focus());
}
