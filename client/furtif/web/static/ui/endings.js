// The sentences for a game that is forfeited or called off. They are the same for every game.

import { h } from "./dom.js";
import { Cast } from "./parts.js";
import { say } from "./texts.js";

/** @typedef {import("../net/room.js").Room} Room @typedef {import("./dom.js").Child} Child */

/** The sentence for one of these events; null for any other. @param {Cast} cast @param {P.Event} event */
export function interruption(cast, event) {
  if (event.type !== "forfeit" && event.type !== "called_off") return null;
  const key = `${event.type}.${event.why}`;
  return event.seat === null ? say(key) : cast.does(key, event.seat);
}

/** @param {P.Result | null} result @returns {Child} */
export const calledOff = (result) => result?.called_off && say("verdict.called_off", {}, result.called_off);

/** A replay's result names only the winners. @param {P.Result} result @param {P.Event[]} events @returns {P.Result} */
export function withInterruptions(result, events) {
  const forfeits = events.flatMap((event) => (event.type === "forfeit" ? [event.seat] : []));
  return { ...result, forfeits, called_off: events.find((event) => event.type === "called_off")?.why };
}

/** The verdict, if it is not the game's own: its view then stays as it stood. @param {Room} room @returns {Child} */
export function interruptedVerdict(room) {
  const { result } = room.state;
  const forfeits = result?.forfeits ?? [];
  if (!result || !forfeits.length || result.called_off) return calledOff(result);
  const cast = new Cast(room);
  if (cast.me !== null && forfeits.includes(cast.me)) return cast.does("verdict.forfeited", cast.me);
  const byForfeit = forfeits.length + result.winners.length === cast.names.length;
  return byForfeit && result.winners.map((seat) => cast.does("verdict.by_forfeit", seat));
}

/** @type {WeakMap<Room, (P.Forfeit | P.CalledOff)[]>} Of the current game. Its `result` does not say why. */
const interruptions = new WeakMap();

/** @param {Room} room @param {P.Event[]} events */
export function noteInterruptions(room, events) {
  const earlier = events.some((event) => event.type === "dealt") ? [] : (interruptions.get(room) ?? []);
  const added = events.filter((event) => event.type === "forfeit" || event.type === "called_off");
  interruptions.set(room, [...earlier, ...added]);
}

/** Under the verdict: why the reader forfeited, or else why the game ended early. @param {Room} room */
export function cause(room) {
  const [cast, known] = [new Cast(room), interruptions.get(room) ?? []];
  const own = known.find((event) => event.type === "forfeit" && event.seat === cast.me);
  const event = own ?? (interruptedVerdict(room) ? known.at(-1) : undefined);
  return event && h("p", null, interruption(cast, event));
}
