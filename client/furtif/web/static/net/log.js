// A room's log. The story of the game is the server's: the page adds each step as it comes, and asks for
// those that it may have missed. Notices, such as who sat down, are only the page's.

import { speak } from "../ui/alerts.js";
import { redraw } from "../ui/dom.js";
import { Cast } from "../ui/parts.js";
import { language } from "../ui/texts.js";

/** @typedef {import("./room.js").Room} Room @typedef {() => import("../ui/dom.js").Child} Wording */
/** @typedef {{key: string | number, line: Wording, seq?: number, isNotice?: boolean}} Line */
/** @typedef {Pick<P.StoryStep, "seq" | "events" | "stand_in">} Step */
/** @typedef {(room: Room, events: P.Event[]) => Wording[]} Narrator */

const MISSED_LINES_SPOKEN = 12;
const ASK_AGAIN_AFTER = 1000;

export class Log {
  /** Whether the house played for the player in steps that the page missed. It holds until they next act. */
  housePlayed = false;
  /** @type {number | null} The `seq` up to which the player has been told. Null before the first state. */
  #toldUpTo = null;
  /** @type {number | null} The `seq` after which steps may be missing. Null while the log is whole. */
  #holeAfter = 0;
  /** @type {object | null} Stands for the request under way. One that is replaced drops its answer. */
  #asking = null;
  /** @type {Pick<Step, "seq" | "events">[]} Of this game, up to the hole. */
  #steps = [];
  #isRefused = false;
  #wasEverWhole = false;
  #notices = 0;
  #room;
  #ask;

  /** @param {Room} room @param {(after: number) => Promise<P.Ok | null>} ask */
  constructor(room, ask) {
    this.#room = room;
    this.#ask = ask;
  }

  /** Whether the missing steps are about to come. */
  get isCatchingUp() {
    return this.#holeAfter !== null && !this.#isRefused;
  }

  /** Whether the page is still being sent what happened before it came. */
  get isOpening() {
    return !this.#wasEverWhole;
  }

  /** The server has sent the room anew, so something may have been missed. */
  doubt() {
    this.#holeAfter ??= this.#toldUpTo ?? 0;
  }

  /** After an outage, the server may be in another game, or back at a backup. @param {number} seq Its own. */
  startOver(seq) {
    this.#toldUpTo = Math.min(this.#toldUpTo ?? seq, seq);
    this.#holeAfter = 0;
    this.#asking = null;
    this.#room.log = this.#room.log.filter((line) => (line.seq ?? 0) <= seq);
  }

  beginGame() {
    [this.housePlayed, this.#steps, this.#room.log] = [false, [], []];
  }

  /** @param {Wording} line */
  note(line) {
    const seq = this.#room.state?.seq;
    this.#room.log.push({ key: `notice ${++this.#notices}`, line, seq, isNotice: true });
  }

  /**
   * Adds the step that has just come, and returns its lines. Behind a hole, it is left to `catchUp`.
   * @param {number} seq @param {P.Event[]} events @param {Narrator | undefined} narrate
   */
  add(seq, events, narrate) {
    // Only the story says which steps a bot played in the player's place.
    if (this.#room.me?.stand_in) this.doubt();
    if (this.#holeAfter !== null) return [];
    const lines = narrate ? this.#linesOf({ seq, events, stand_in: null }, narrate) : [];
    this.#room.log.push(...lines);
    if (events.length) this.#steps.push({ seq, events });
    this.#toldUpTo = seq;
    return lines;
  }

  /** Fills the hole, if there is one. @param {() => Narrator | undefined} narrator For the game that is shown. */
  async catchUp(narrator) {
    const after = this.#holeAfter;
    if (after === null || this.#asking) return;
    const asking = {};
    this.#asking = asking;
    /** @type {Step[]} */
    const steps = [];
    for (let more = true; more; ) {
      const reply = await this.#ask(steps.at(-1)?.seq ?? after);
      if (this.#asking !== asking) return;
      if (!reply) return this.#askAgainLater(asking);
      steps.push(...(reply.story ?? []));
      more = Boolean(reply.more);
    }
    this.#asking = null;
    const narrate = narrator();
    // A game has begun meanwhile, and its files have yet to come. Their coming asks again.
    if (this.#room.state.view && !narrate) return;
    this.#fill(after, steps, narrate);
    [this.#holeAfter, this.#isRefused, this.#wasEverWhole] = [null, false, true];
    redraw();
  }

  /** @param {object} asking */
  #askAgainLater(asking) {
    this.#isRefused = true;
    redraw();
    setTimeout(() => {
      if (this.#asking === asking) this.#asking = null;
      redraw();
    }, ASK_AGAIN_AFTER);
  }

  /** @param {number} after @param {Step[]} steps @param {Narrator | undefined} narrate */
  #fill(after, steps, narrate) {
    const room = this.#room;
    const toldUpTo = this.#toldUpTo ?? 0;
    const lines = narrate ? steps.flatMap((step) => this.#linesOf(step, narrate)) : [];
    const kept = room.log.filter((line) => line.isNotice || (line.seq ?? 0) <= after);
    this.#steps = [...this.#steps.filter((step) => step.seq <= after), ...steps];
    const { view } = room.state;
    if (view)
      room.stage?.recall(
        this.#steps.map((step) => step.events),
        view,
        new Cast(room),
      );
    room.log = kept
      .concat(lines)
      .sort((a, b) => (a.seq ?? 0) - (b.seq ?? 0) || Number(a.isNotice ?? 0) - Number(b.isNotice ?? 0));
    const unseen = this.#wasEverWhole ? steps.filter((step) => step.seq > toldUpTo) : steps;
    this.housePlayed ||= unseen.some((step) => isPlayedFor(room.seat, step));
    const missed = lines.filter((line) => line.seq > toldUpTo);
    for (const { line } of missed.slice(-MISSED_LINES_SPOKEN)) speak(line());
    this.#toldUpTo = room.state.seq;
  }

  /** @param {Step} step @param {Narrator} narrate */
  #linesOf({ seq, events, stand_in }, narrate) {
    const room = this.#room;
    const lines = narrate(room, events);
    if (stand_in !== null && stand_in === room.seat) {
      const cast = new Cast(room);
      lines.unshift(() => cast.does("room.house_played", stand_in));
    }
    return lines.map((line, index) => ({ key: `${seq} ${index}`, seq, line: oncePerLanguage(line) }));
  }
}

/** @param {number | null} seat @param {Step} step */
function isPlayedFor(seat, { stand_in, events }) {
  const timedOut = events.some((event) => event.type === "timeout" && event.seat === seat);
  return timedOut || (seat !== null && stand_in === seat);
}

/** The whole log is drawn at each tick of a clock. @param {Wording} line @returns {Wording} */
function oncePerLanguage(line) {
  /** @type {Record<string, import("../ui/dom.js").Child>} */
  const worded = {};
  return () => (worded[language] ??= line());
}
