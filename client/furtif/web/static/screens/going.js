// Going from a room: what is said before, what is asked of the server, and what is said after.
//
// Home, Back and a closed tab only make a player *away*, and they keep their seat. Leave gives it up.
// docs/leaving.md has what follows from each.

import { amendExit, noteExit } from "../net/exits.js";
import { bar, replaceRoute, route } from "../net/route.js";
import { connection, session } from "../net/session.js";
import { Refused } from "../net/socket.js";
import { h, redraw } from "../ui/dom.js";
import { report } from "../ui/notices.js";
import { button, closeDialog, openDialog } from "../ui/parts.js";
import { myPlaceInQueue } from "../ui/people.js";
import { isAtStake } from "../ui/stakes.js";
import { say } from "../ui/texts.js";

/** @typedef {import("../net/room.js").Room} Room @typedef {import("../ui/dom.js").Child} Child */

/** @type {Map<string, string>} By room, the outcome of a `leave` that was sent. Empty if it goes unsaid. */
const leaving = new Map();

/** @param {Room} room */
const outcomeOf = (room) => room.me?.on_leaving ?? "free";

/** @param {Room} room */
const hasCompany = (room) => room.info.seats.some((seat) => !seat.bot && seat !== room.me);

/** The room on screen, if its game goes on with this player in it. */
export function gameInHand() {
  const room = session.rooms.get(route.code);
  return room?.whole && !route.barred && outcomeOf(room) !== "free" ? room : null;
}

/** @param {Child} label @param {string} classes @param {() => unknown} then @param {string} [refusal] */
function stayOr(label, classes, then, refusal = "ask.leave.stay") {
  const agree = () => {
    closeDialog();
    then();
  };
  return h(".row", null, button(".grow", say(refusal), closeDialog), button(`.grow${classes}`, label, agree));
}

/** What follows from being away. With no clock, no bot steps in. @param {Room} room */
export function whileAway(room) {
  const outcome = outcomeOf(room);
  return outcome === "stand_in" && !room.info.options.timer ? "awaited" : outcome;
}

/** Before Home or Back. The sentence follows the game while it is read. @param {Room} room @param {() => unknown} then */
export function askBeforeGoing(room, then) {
  const body = () => [
    h("p", null, say(`going.${whileAway(room)}`)),
    stayOr(say("going.go"), isAtStake(room) ? ".danger" : ".primary", then),
  ];
  openDialog(() => say("going.title"), body);
}

/** Before Leave. @param {Room} room */
export function askToLeave(room) {
  const body = () => {
    const isKept = outcomeOf(room) === "kept";
    const withoutSeat = myPlaceInQueue(room) ? "queued" : "watching";
    return [
      h("p", null, say(`leaving.${room.me ? outcomeOf(room) : withoutSeat}`)),
      stayOr(say("do.leave"), isKept ? ".primary" : ".danger", () => leave(room), wayBack(room)),
      isKept && button(".harm", say("going.delete"), () => askToDelete(room)),
    ];
  };
  openDialog(() => say("ask.leave"), body);
}

/** @param {Room} room */
export function askToDelete(room) {
  const body = () => [
    h("p", null, say("leaving.delete", {}, hasCompany(room) && "shared")),
    stayOr(say("do.delete"), ".danger", () => send(room, "deleted"), "going.keep"),
  ];
  openDialog(() => say("going.delete"), body);
}

/** @param {Room} room */
const wayBack = (room) => (room.code === route.code ? "ask.leave.stay" : "do.back");

/** @param {Room} room */
function leave(room) {
  if (outcomeOf(room) !== "kept") return send(room, outcomeOf(room));
  // Being away is all that leaving an adventure means, and so its pushes keep it among the player's games.
  replaceRoute("");
  report(room.code, () => say("gone.kept", { code: room.code }));
}

/** @param {Room} room @param {string} outcome */
async function send(room, outcome) {
  leaving.set(room.code, outcome);
  const done = await room.ask("leave", { delete: outcome === "deleted" }, outcome ? [] : "all");
  if (!done) leaving.delete(room.code);
  return done;
}

/** With nothing said, and the page stays where it is. @param {Room} room */
export const leaveQuietly = (room) => send(room, "");

/**
 * The page turns away from a room. Only a place that is of no more use is given up: a spectator's, or a seat at
 * a finished quick match or a finished game with no other person.
 * @param {Room} room
 */
export function turnAwayFrom(room) {
  const { info } = room;
  const wasAlone = room.isPractice && info.seats.length >= info.min_seats && !info.spectators;
  const isSpent = room.me ? info.status === "over" && (info.quick_match || wasAlone) : !myPlaceInQueue(room);
  if (isSpent) leaveQuietly(room);
}

/** The server's `left`. @param {P.Left} message @param {Room} room */
export function takeLeft({ why, to, cause }, room) {
  const { code } = room;
  const [here, asked] = [code === route.code, leaving.get(code)];
  leaving.delete(code);
  if (why !== "left") {
    if (why !== "broken") noteExit(code, cause ?? why);
    if (here) bar(cause ?? why);
    if (why === "removed" && !cause) findOutIfBarred(code);
  } else if (to) {
    if (here) replaceRoute(`room=${to}`);
  } else if (asked !== "") {
    if (here) replaceRoute("");
    // Another device may have left an adventure without deleting it. Any request brings it back.
    if (!asked && outcomeOf(room) === "kept") room.ask("sync", {}, "all");
    const outcome = asked === "void" || asked === "forfeit" ? ratedOutcome(room) : (asked ?? "free");
    if (here || asked) report(code, () => say(`gone.${outcome}`, { code }), outcome === "stand_in");
  }
}

/** A move may have crossed the `leave`, so this is read from what came of it. @param {Room} room */
function ratedOutcome({ state, me }) {
  if (state.result?.called_off) return "void";
  return me?.forfeited || state.result?.forfeits?.includes(state.seat ?? -1) ? "forfeit" : "free";
}

/** `left` says "removed" for a ban too. An unasked `watch` is refused either way, and says which. @param {string} code */
async function findOutIfBarred(code) {
  try {
    await connection.request("watch", { room: code, unasked: true });
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    if (error.code !== "banned") return;
    amendExit(code, { why: "banned" });
    if (code === route.code) bar("banned");
    redraw();
  }
}

// The browser asks in its own words, and only if the page has been touched.
addEventListener("beforeunload", (event) => {
  const room = gameInHand();
  if (room && isAtStake(room)) event.preventDefault();
});
