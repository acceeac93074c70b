// Turns REST's events into beats: what the table shows at each, with its sentence and its sound.
// The server holds clocks and bots back for as long as these beats last (games/rest/match.py).

import { h } from "../../ui/dom.js";
import { interruption } from "../../ui/endings.js";
import { say } from "../../ui/texts.js";
import { inHandOrder } from "./cards.js";
import { copyOf, emptyTable, settle } from "./picture.js";
import { Narrator } from "./story.js";

/** @typedef {import("./picture.js").Picture} Picture @typedef {import("../../ui/parts.js").Cast} Cast */
/** @typedef {import("../../ui/stage.js").Beat<Picture>} Beat */

const BEAT_SECONDS = 0.7;
const FIRST_HAND = 5;
/** Events that are played together when they follow each other. */
const BATCHED = ["moved", "crossed", "drew", "timeout"];

/** Where two paths met. @param {P.Path} a @param {P.Path} b */
function meetingPoint(a, b) {
  const closing = a.end - a.start - (b.end - b.start);
  const moment = closing ? Math.min(1, Math.max(0, (b.start - a.start) / closing)) : 1;
  return a.start + moment * (a.end - a.start);
}

/** @param {P.Event[]} events */
function batches(events) {
  /** @type {P.Event[][]} */
  const found = [];
  for (const event of events) {
    const last = found.at(-1);
    if (last?.[0].type === event.type && BATCHED.includes(event.type)) last.push(event);
    else found.push([event]);
  }
  return found;
}

/** The beats of one step. Each method takes the events of its name, and changes `picture`. */
class Script {
  /** @type {Beat[]} */
  beats = [];

  /** @param {Picture} start @param {P.Event[]} events @param {Cast} cast */
  constructor(start, events, cast) {
    this.picture = copyOf(start);
    this.cast = cast;
    this.narrator = new Narrator(cast, events);
    this.isDeal = events[0]?.type === "dealt";
    this.isLast = events.at(-1)?.type === "won";
  }

  /** Shows the picture as it stands. Poses last one beat. @param {Beat["sound"]} [sound] */
  #beat(sound) {
    this.beats.push({ picture: this.picture, seconds: BEAT_SECONDS, sound });
    this.picture = copyOf(this.picture);
    for (const each of this.picture.players) Object.assign(each, { pose: null, isBurning: false });
  }

  /** @param {P.Event} event */
  #line(event) {
    return () => this.narrator.line(event);
  }

  /** @param {import("./picture.js").Caption} more */
  #addToCaption(more) {
    this.picture.caption = { ...this.picture.caption, ...more };
  }

  /** @param {number} seat @param {string[]} cards @param {"move" | "strike" | "block"} as */
  #lay(seat, cards, as) {
    const player = this.picture.players[seat];
    player.laid = { as, cards, count: cards.length };
    player.cards -= cards.length;
    this.picture.hand = this.picture.hand.filter((card) => !cards.includes(card));
  }

  /** @param {"fighters" | "wounded"} list @param {number[]} seats */
  #record(list, seats) {
    const { history } = this.picture;
    const turn = history.at(-1);
    if (turn) this.picture.history = [...history.slice(0, -1), { ...turn, [list]: turn[list].concat(seats) }];
  }

  dealt() {
    this.picture = emptyTable(this.cast.names.length);
    for (const each of this.picture.players) each.cards = FIRST_HAND;
    this.picture.caption = { headline: () => say("rest.scene.dealt"), after: () => say("rest.scene.goal") };
  }

  /** @param {P.Placed[]} events */
  placed([event]) {
    const { seat, square, card, flipped } = event;
    const pyre = [...new Set([...flipped, card])];
    Object.assign(this.picture.players[seat], { square, position: card, pyre });
    if (this.isDeal) return;
    this.#addToCaption({ after: this.#line(event) });
    this.#beat("flip");
  }

  /** @param {P.TurnBegan[]} events */
  turn([{ turn, showdown }]) {
    this.picture.turn = turn;
    if (showdown) this.#addToCaption({ after: () => h("strong.harm", null, say("rest.log.showdown")) });
  }

  /** @param {P.TimedOut[]} events */
  timeout(events) {
    const { late, turn } = this.picture;
    this.picture.late = [...late, ...events.map(({ seat }) => ({ seat, turn }))];
  }

  /** @param {P.Shown[]} events */
  shown([event]) {
    this.#addToCaption({ after: this.#line(event) });
  }

  /** The reveal, then the dash. @param {P.Moved[]} moves */
  moved(moves) {
    const { players, turn, late, history } = this.picture;
    const fresh = { laid: null, path: null, isShadow: false, peeked: [], woundedOn: null, pose: "crouch" };
    for (const each of players) Object.assign(each, fresh);
    for (const { seat, card } of moves) if (card) this.#lay(seat, [card], "move");
    Object.assign(this.picture, {
      revealed: turn,
      crossings: [],
      toBeat: null,
      cause: undefined,
      late: late.filter((each) => each.turn === turn),
      caption: { headline: () => say("rest.scene.reveal") },
    });
    this.#beat("flip");

    for (const move of moves) {
      const player = this.picture.players[move.seat];
      Object.assign(player, { path: move, square: move.end, isShadow: move.stealthy });
      player.pose = move.momentum ? "dash" : "stand";
      if (move.card) player.pyre = [...player.pyre, move.card];
      if (move.card && !"JQK".includes(move.card[0])) player.position = move.card;
    }
    const bySeat = players.map((_, seat) => moves.find((move) => move.seat === seat));
    const starts = bySeat.map((move) => move?.start ?? null);
    const squares = bySeat.map((move) => move?.end ?? null);
    this.picture.history = [...history, { starts, squares, fighters: [], wounded: [] }];
    this.picture.caption = { headline: () => this.narrator.moves() };
    this.#beat("dash");
  }

  /** @param {P.Crossed[]} events */
  crossed(events) {
    const { players } = this.picture;
    const real = events.filter((event) => event.how !== "showdown");
    this.picture.crossings = real.flatMap(({ seat, other }) => {
      const [a, b] = [players[seat].path, players[other].path];
      return a && b ? [{ seat, other, at: meetingPoint(a, b), isDodged: false }] : [];
    });
    const headline = real.length ? () => this.narrator.crossings() : () => say("rest.log.showdown");
    this.picture.caption = { headline };
    this.picture.cause = headline;
    this.#beat("clash");
  }

  /** @param {P.Dodged[]} events */
  dodged([event]) {
    const { seat, seats } = event;
    this.picture.crossings = this.picture.crossings.map((each) =>
      each.seat === seat && seats.includes(each.other) ? { ...each, isDodged: true } : each,
    );
    Object.assign(this.picture.players[seat], { isShadow: seats.length > 0, pose: "crouch" });
    this.picture.caption = { before: this.picture.caption.headline, headline: this.#line(event) };
    this.#beat(seats.length ? "dodge" : undefined);
  }

  /** @param {P.Drew[]} draws */
  drew(draws) {
    if (this.isLast) return;
    const isKi = draws[0].why === "ki";
    for (const { seat, count, cards } of draws) {
      const player = this.picture.players[seat];
      player.cards += count;
      if (seat === this.cast.me) this.picture.hand = inHandOrder([...this.picture.hand, ...cards]);
      else player.peeked = [...player.peeked, ...cards];
      if (isKi) Object.assign(player, { pose: "breathe", laid: { as: "ki", cards, count } });
    }
    // The cards that fighters draw after a battle need no beat, and the wound keeps the caption.
    if (!isKi) return;
    const { cause, caption } = this.picture;
    const after = () => this.narrator.ki(draws);
    this.picture.caption = cause
      ? { ...caption, after }
      : { before: caption.headline, headline: () => say("rest.scene.quiet"), after };
    this.#beat("ki");
  }

  reshuffled() {
    for (const each of this.picture.players) each.pyre = each.position ? [each.position] : [];
  }

  /** @param {P.BattleBegan[]} events */
  battle([event]) {
    const { players, caption, crossings } = this.picture;
    const fighters = [...event.crossers, ...event.bystanders];
    for (const seat of fighters) Object.assign(players[seat], { laid: null, isShadow: false, pose: "guard" });
    // A wound or a dodge of this turn stays in view, since the next battle follows at once.
    const follows = players.some((each) => each.woundedOn) || crossings.some((each) => each.isDodged);
    const headline = this.#line(event);
    // A lone crossing says why in fewer words.
    const cause = crossings.length === 1 && fighters.length === 2 ? this.picture.cause : headline;
    Object.assign(this.picture, { fighters, toBeat: null, cause, block: undefined });
    this.picture.caption = { before: follows ? caption.headline : undefined, headline };
    this.#record("fighters", fighters);
    this.#beat();
  }

  /** @param {P.QuickWon[]} events */
  quick([event]) {
    const before = this.picture.cause;
    this.picture.cause = () => [say("rest.scene.tied"), " ", this.narrator.line(event)];
    this.picture.caption = { before, headline: this.#line(event) };
    this.#beat();
  }

  /** @param {P.Struck[]} events */
  struck([event]) {
    const { cause, caption, players } = this.picture;
    const before = players[event.seat].laid?.as === "block" ? caption.headline : cause;
    this.#lay(event.seat, event.cards, "strike");
    players[event.seat].pose = "strike";
    Object.assign(this.picture, { toBeat: event.seat, caption: { before, headline: this.#line(event) } });
    this.#beat("strike");
  }

  /** @param {P.Blocked[]} events */
  blocked([event]) {
    const caption = { before: this.picture.caption.headline, headline: this.#line(event) };
    this.#lay(event.seat, [event.card], "block");
    this.picture.players[event.seat].pose = "guard";
    // Without the block, a wound's caption would have a weaker set beat a stronger one.
    Object.assign(this.picture, { toBeat: null, caption, block: caption.headline });
    this.#beat("block");
  }

  /** The blow, then the pyre burns. @param {P.Wounded[]} events */
  wounded([event]) {
    const { seat, wounds, out } = event;
    const { players, toBeat, cause, block, turn } = this.picture;
    Object.assign(players[seat], { wounds, woundedOn: players[seat].square, pose: "stagger" });
    if (toBeat !== null) players[toBeat].pose = "strike";
    const before = block ? () => [cause?.(), " ", block()] : cause;
    this.picture.caption = { before, headline: () => this.narrator.wound(event, toBeat) };
    this.#record("wounded", [seat]);
    this.#beat("wound");

    Object.assign(this.picture.players[seat], { isBurning: true, pose: out ? "down" : "stagger" });
    this.picture.fighters = [];
    this.#beat();
    Object.assign(this.picture.players[seat], { pyre: [], position: null, outSince: out ? turn : null });
  }

  /** @param {P.Won[]} events */
  won([{ seat }]) {
    this.picture.players[seat].pose = "win";
    this.#beat(this.cast.me === null || this.cast.me === seat ? "win" : "lose");
  }

  /** @param {P.Forfeit[] | P.CalledOff[]} events */
  forfeit([event]) {
    this.picture.caption = { headline: () => interruption(this.cast, event) };
  }

  called_off = this.forfeit;
}

/** @type {import("../../ui/stage.js").Director<Picture>} */
export const director = {
  blank: (view) => emptyTable(/** @type {P.RestView} */ (view).players.length),
  settle: (picture, view) => settle(picture, /** @type {P.RestView} */ (view)),
  direct(start, events, cast) {
    const script = new Script(start, events, cast);
    for (const batch of batches(events)) /** @type {any} */ (script)[batch[0].type]?.(batch);
    return { beats: script.beats, end: script.picture };
  },
};
