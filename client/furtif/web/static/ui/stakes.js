// What a player can lose in a rated game: the countdowns to a forfeit, and the warning after time-outs.

import { h } from "./dom.js";
import { Cast } from "./parts.js";
import { counted } from "./texts.js";

/** @typedef {import("../net/room.js").Room} Room */

const TIMEOUTS_TO_FORFEIT = 3;

/** Whether going now would forfeit a rated game, or call it off. @param {Room} room */
export const isAtStake = ({ me }) => me?.on_leaving === "forfeit" || me?.on_leaving === "void";

/** @param {Room} room */
export const hasForfeited = (room) => room.info.status === "playing" && Boolean(room.me?.forfeited);

/** The seats whose countdown runs. @param {Room} room */
export const absentees = (room) => room.info.seats.filter((seat) => seat.forfeits_in != null);

/** Counted from the message's arrival, as the turn's clock is. @param {Room} room @param {P.Seat} seat */
export function countdown(room, seat) {
  const left = (seat.forfeits_in ?? 0) - (performance.now() - room.infoAt);
  const count = h("strong", null, Math.max(0, Math.ceil(left / 1000)));
  const key = seat.on_leaving === "void" ? "room.void_in" : "room.forfeits_in";
  return new Cast(room).does(key, seat.seat, { count });
}

/** For the table, above the hand. @param {Room} room */
export function warnings(room) {
  const { me } = room;
  const others = absentees(room).filter((seat) => seat !== me);
  const timeouts = me?.timeouts ?? 0;
  return [
    others.map((seat) => h("p.warning", { key: seat.seat }, countdown(room, seat))),
    timeouts > 0 && h("p.warning", null, counted("room.timeouts", TIMEOUTS_TO_FORFEIT - timeouts)),
  ];
}
