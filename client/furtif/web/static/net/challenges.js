// The challenges that this player has sent or received, and what came of the last one.

import { gameInHand } from "../screens/going.js";
import { redraw } from "../ui/dom.js";
import { isMuted } from "../ui/people.js";
import { pledge } from "./fairness.js";
import { follow } from "./route.js";
import { ask, isScreen, session } from "./session.js";

/** @typedef {P.Challenge & {expires: number}} Challenge */

/** A server that has restarted says nothing more of a challenge. */
const WORD_WITHIN = 3000;

/** @type {Map<string, Challenge>} */
const open = new Map();
/** @type {Set<string>} Those whose answer is on its way, so that a second tap sends nothing. */
const answering = new Set();
let ticking = 0;

export const challenges = {
  /** @type {P.Challenge | null} The last that ended with no game, by the other side's doing. */
  ended: null,
};

/** @param {P.Challenge} challenge */
export const isMine = (challenge) => challenge.challenger.player === session.welcome?.player;

/** @param {P.Challenge} challenge */
export const otherSide = (challenge) => (isMine(challenge) ? challenge.opponent : challenge.challenger);

/** Whether the game on screen is rated, or has other people in it. A challenge does not break into that. */
function isEngaged() {
  const room = gameInHand();
  return Boolean(room && (room.info.rated || room.info.seats.some((seat) => !seat.bot && seat !== room.me)));
}

export const openChallenges = () => (isEngaged() ? [] : [...open.values()]);

/** On each connection. The server then tells again of those that still stand. */
export function forgetChallenges() {
  open.clear();
}

/** Returns whether the player should be told aloud. @param {P.Challenge} challenge */
export function takeChallenge(challenge) {
  const { challenge: id, status, room } = challenge;
  if (isScreen || (!isMine(challenge) && isMuted(challenge.challenger.player))) return false;
  const isNews = open.has(id) !== (status === "open");
  const isOwnDoing = status === "accepted" || status === (isMine(challenge) ? "withdrawn" : "declined");
  if (status === "open") open.set(id, { ...challenge, expires: performance.now() + challenge.ms_left });
  else open.delete(id);
  challenges.ended = status === "open" || isOwnDoing || (isMine(challenge) && isEngaged()) ? null : challenge;
  if (room && isMine(challenge) && !isEngaged()) goTo(room);
  ticking ||= setInterval(tick, 500);
  return isNews && !isOwnDoing && !isEngaged();
}

function tick() {
  for (const each of open.values()) {
    if (performance.now() > each.expires + WORD_WITHIN) takeChallenge({ ...each, status: "expired" });
    else if (isMine(each) && isEngaged()) decline(each);
  }
  if (!open.size) {
    clearInterval(ticking);
    ticking = 0;
  }
  redraw();
}

/** With no question about a practice game on screen: the other player is waiting. @param {string} room */
function goTo(room) {
  history.pushState(null, "", `?room=${room}`);
  follow(true);
}

/** @param {P.Challenge} challenge @param {string} type @param {object} [fields] */
async function answer({ challenge }, type, fields) {
  if (answering.has(challenge)) return null;
  answering.add(challenge);
  const reply = await ask(type, { challenge, ...fields });
  answering.delete(challenge);
  if (reply) open.delete(challenge);
  return reply;
}

/** @param {P.Challenge} challenge */
export async function accept(challenge) {
  const room = (await answer(challenge, "accept_challenge", { pledge: pledge() }))?.room;
  if (room && (await ask("sync", { room }))) goTo(room);
}

/** Or withdraws it, if it is this player's. @param {P.Challenge} challenge */
export const decline = (challenge) => answer(challenge, "decline_challenge");

/** Returns whether it was sent. @param {{name: string} | {player: string}} whom */
export const send = async (whom) => Boolean(await ask("challenge", whom));
