// One room, as the page follows it.

import { redraw } from "../ui/dom.js";
import { pledge, Witness } from "./fairness.js";
import { Log } from "./log.js";

const LINES_KEPT = 200;

export class Room {
  /** @type {P.RoomInfo} */
  info = /** @type {any} */ (null);
  /** @type {P.State} */
  state = /** @type {any} */ (null);
  /** @type {P.ChatLine[]} */
  chat = [];
  /** @type {import("./log.js").Line[]} Kept as functions, to follow the language. */
  log = [];
  story = new Log(this, (after) => this.#ask("story", { room: this.code, after }, "all"));
  /** @type {P.Pointed | null} */
  pointed = null;
  /** When `info` came, for its countdowns. */
  infoAt = 0;
  isReplay = false;
  /** Whether the server has gone back to a backup, and the player has yet to be told. */
  wentBack = false;
  /** @type {import("../ui/stage.js").Stage<any> | null} For a game whose events are played as scenes. */
  stage = null;
  /** @type {import("./fairness.js").Check | null} Of the last finished game's deal. */
  check = null;
  /** @type {Witness | null} */
  #witness = null;
  #answered = 0;
  /** @type {P.Action | null} The player's answer, until the server has taken or refused it. */
  #sending = null;
  #isExpectedAnew = true;
  #restores = 0;
  /** @type {P.ChatLine[]} What was read before the server went back to a backup. */
  #chatBefore = [];
  #stateAt = 0;
  #ask;

  /** @param {string} code @param {(type: string, fields?: object, quiet?: string[] | "all") => Promise<P.Ok | null>} ask */
  constructor(code, ask) {
    this.code = code;
    this.#ask = ask;
  }

  get whole() {
    return Boolean(this.info && this.state);
  }

  get seat() {
    return this.state.seat;
  }

  get me() {
    return this.info.seats.find((each) => each.seat === this.seat);
  }

  get isHost() {
    return this.seat !== null && this.seat === this.info.host;
  }

  /** Whether the player has only house bots against them, in a game that is not rated. */
  get isPractice() {
    return (
      Boolean(this.me) &&
      !this.info.options.rated &&
      this.info.seats.every((seat) => seat.bot || seat === this.me)
    );
  }

  /** The prompt that can be answered now. */
  get prompt() {
    const { prompt, paused } = this.state;
    return prompt && prompt.id !== this.#answered && !paused ? prompt : null;
  }

  /** Names the open prompt. Its id alone does not: after a backup is restored, ids are given out again. */
  get promptKey() {
    return `${this.code} ${this.#restores} ${this.state.prompt?.id}`;
  }

  /** The answer to the open prompt that is on its way, or waits for the connection. */
  get sending() {
    return this.state.prompt?.id === this.#answered ? this.#sending : null;
  }

  /** In seconds, counted from the state's arrival, so that the device's time of day does not matter. */
  get clock() {
    const { prompt, paused } = this.state;
    const elapsed = (paused ? 0 : performance.now() - this.#stateAt) - (prompt?.starts_in ?? 0);
    const left = prompt?.ms_left == null ? null : Math.max(0, prompt.ms_left - Math.max(0, elapsed)) / 1000;
    return { startsIn: Math.max(0, -elapsed) / 1000, left };
  }

  /** @param {string} type @param {object} [fields] @param {string[] | "all"} [quiet] */
  ask(type, fields, quiet) {
    return this.#ask(type, { room: this.code, ...fields }, quiet);
  }

  /** @param {P.Prompt} prompt @param {P.Action} action */
  async act(prompt, action) {
    if (prompt.id !== this.prompt?.id) return;
    [this.#answered, this.#sending] = [prompt.id, action];
    this.story.housePlayed = false;
    redraw();
    // The log already says who won a race.
    const done = await this.ask("act", { prompt: prompt.id, action }, prompt.race ? ["stale_prompt"] : []);
    if (this.#sending === action) this.#sending = null;
    if (!done && this.#answered === prompt.id) this.#answered = 0;
    redraw();
  }

  /** @param {() => import("../ui/dom.js").Child} line */
  note(line) {
    this.story.note(line);
  }

  /** What is left of its scene is neither seen nor heard. */
  dropStage() {
    this.stage?.skip();
    this.stage = null;
  }

  /** A new connection is sent the room again, which may even be as it was at an earlier backup. */
  expectAnew() {
    this.#isExpectedAnew = true;
  }

  /** @param {P.State} state */
  #takeAnew({ seq }) {
    this.#isExpectedAnew = false;
    if (!this.#sending) this.#answered = 0;
    this.story.startOver(seq);
    if (!this.state || seq >= this.state.seq) return;
    [this.#chatBefore, this.chat] = [this.chat, []];
    this.wentBack = true;
    this.#restores++;
  }

  /** Returns whether the line is news. @param {P.ChatLine} said */
  #takeChat(said) {
    const isSame = (/** @type {P.ChatLine} */ each) =>
      each.line === said.line && each.player === said.player && each.text === said.text;
    if (this.chat.some(isSame)) return false;
    // A number that comes again with other words was given out again, after a backup was restored.
    this.chat = [...this.chat.filter((each) => each.line < said.line).slice(-LINES_KEPT), said];
    return !this.#chatBefore.some(isSame);
  }

  /** @param {string | null | undefined} player */
  pledgeIfNeeded(player) {
    if (this.info.seats.some((seat) => seat.player === player && seat.online && !seat.pledged))
      this.#tell("pledge", { pledge: pledge() });
  }

  /** @param {P.Deal} deal */
  #followDeal(deal) {
    if (this.#witness?.deal.commitment === deal.commitment) this.#witness.seeAgain(deal);
    else this.#witness = new Witness(deal, this.#witness);
    // A closed deal comes only when the room is sent anew.
    if (deal.open) this.story.beginGame();
    else this.story.doubt();
    const { entropy } = this.#witness.notes;
    if (deal.open && entropy) this.#tell("reveal", { entropy });
  }

  /** The player did not ask for it, so is not told of a refusal. @param {string} type @param {object} fields */
  #tell(type, fields) {
    this.#ask(type, { room: this.code, ...fields }, "all");
  }

  /** Returns whether the message is news. @param {P.Message} message */
  take(message) {
    if (message.type === "room") [this.info, this.infoAt] = [message, performance.now()];
    else if (message.type === "state") {
      if (this.#isExpectedAnew || (this.state?.result && !message.result)) this.dropStage();
      if (this.#isExpectedAnew) this.#takeAnew(message);
      [this.state, this.#stateAt] = [message, performance.now()];
      this.#witness?.see(message, this.info);
      this.check = this.#witness?.check ?? this.check;
    } else if (message.type === "deal") this.#followDeal(message);
    else if (!this.whole) return false;
    else if (message.type === "pointed") this.pointed = message;
    else if (message.type === "committed") {
      const { state } = this;
      if (message.seq <= state.seq) return false;
      Object.assign(state, {
        seq: message.seq,
        waiting: state.waiting.filter((seat) => seat !== message.seat),
      });
      if (state.view?.game === "rest") state.view.players[message.seat].committed = true;
    } else if (message.type === "chat") return this.#takeChat(message);
    return this.whole;
  }
}
