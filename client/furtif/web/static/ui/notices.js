// What the player must know of the rooms that are not on screen. It is shown under the bar, and covers nothing.

import { challenges } from "../net/challenges.js";
import { amendExit, unreadExits } from "../net/exits.js";
import { go, route } from "../net/route.js";
import { session } from "../net/session.js";
import { claimNotice } from "../screens/claiming.js";
import { speak } from "./alerts.js";
import { challengeNotices } from "./challenges.js";
import { h, redraw } from "./dom.js";
import { interruption } from "./endings.js";
import { button, Cast, iconButton } from "./parts.js";
import { countdown } from "./stakes.js";
import { say } from "./texts.js";

/** @typedef {import("../net/room.js").Room} Room @typedef {import("./dom.js").Child} Child */

/** @type {{code: string, line: () => Child, mayReturn: boolean} | null} What came of the last going. */
let outcome = null;

/** It stays until it is dismissed, or the page moves on. @param {string} code @param {() => Child} line */
export function report(code, line, mayReturn = false) {
  outcome = { code, line, mayReturn };
  speak(line());
  redraw();
}

export function dropReport() {
  outcome = challenges.ended = null;
}

/** Tells a player who is elsewhere that they have forfeited, or that their game is off. @param {Room} room */
export function reportInterruption(room) {
  const cast = new Cast(room);
  for (const event of room.seat === null ? [] : room.state.events) {
    if (event.type === "called_off" || (event.type === "forfeit" && event.seat === room.seat)) {
      report(room.code, () => interruption(cast, event));
    }
  }
}

/** @param {string} code @param {Child} line @param {() => unknown} dismiss @param {string | false} wayBack */
function dismissible(code, line, dismiss, wayBack) {
  const said = h(".row", null, h("p.grow", null, line), iconButton("close", "do.close", dismiss));
  return h(".notice", { key: code }, said, wayBack && button("", say(wayBack), () => go(`room=${code}`)));
}

/** @param {Room} room @param {P.Seat} me */
function callBack(room, me) {
  const back = button(".primary", say("do.back_to_game"), () => go(`room=${room.code}`));
  return h(".notice.urgent", { key: room.code }, h("p", null, countdown(room, me)), back);
}

/** @param {Room} room */
function keepsSomebodyWaiting({ prompt, info, me }) {
  return prompt && !me?.stand_in && info.seats.some((seat) => seat.online && !seat.bot && seat !== me);
}

const otherRooms = () => [...session.rooms.values()].filter((room) => room.whole && room.code !== route.code);

export const awaitedElsewhere = () => otherRooms().find(keepsSomebodyWaiting);

/** A table has room only for what cannot wait. @param {boolean} isAtTable */
export function notices(isAtTable) {
  const elsewhere = otherRooms();
  const urgent = elsewhere.flatMap((room) => (room.me?.forfeits_in == null ? [] : [callBack(room, room.me)]));
  const exits = unreadExits()
    .filter((exit) => exit.room !== route.code)
    .map(({ room, why }) =>
      dismissible(
        room,
        say(`exit.${why}`, { code: room }),
        () => amendExit(room, { dismissed: true }),
        false,
      ),
    );
  const last =
    outcome &&
    !session.complaint &&
    dismissible(outcome.code, outcome.line(), dropReport, outcome.mayReturn && "going.return");
  const pinned = [...urgent, ...challengeNotices(isAtTable)];
  const awaited = !urgent.length && awaitedElsewhere();
  const turn =
    awaited &&
    button(".primary", say("room.elsewhere", { code: awaited.code }), () => go(`room=${awaited.code}`));
  const claim = claimNotice();
  return [
    (pinned.length > 0 || claim) && h("aside.notices.pinned", null, pinned, claim),
    !isAtTable && (turn || last || exits.length > 0) && h(".notices", null, turn, last, exits),
  ];
}
