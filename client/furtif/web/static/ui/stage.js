// Plays a game's events in order, as a scene. A game supplies a `Director`, which turns events into beats.

import { redraw } from "./dom.js";
import { play } from "./sounds.js";

/** @typedef {import("./parts.js").Cast} Cast @typedef {NonNullable<P.State["view"]>} View */
/**
 * One moment of a scene: the table as it stands then, and how long it is shown.
 * @template Picture @typedef {{picture: Picture, seconds: number, sound?: Parameters<typeof play>[0]}} Beat
 */
/**
 * `settle` overwrites in a picture all that a view says, and keeps what only events can tell.
 * @template Picture
 * @typedef {{
 *   blank(view: View): Picture,
 *   direct(start: Picture, events: P.Event[], cast: Cast): {beats: Beat<Picture>[], end: Picture},
 *   settle(picture: Picture, view: View): Picture,
 * }} Director
 */

/** A page that is further behind than this plays faster. */
const LONGEST_SCENE_SECONDS = 8;
/** A scene that would have to go faster than this cannot be followed, and is skipped. */
const TOP_SPEED = 4;

/** @template Picture */
export class Stage {
  /** @type {Beat<Picture>[]} The first is the one that is shown. */
  #beats = [];
  #speed = 1;
  #timer = 0;
  #director;
  /** The picture once every beat has been played. */
  #end;

  /** @param {Director<Picture>} director @param {View} view */
  constructor(director, view) {
    this.#director = director;
    this.#end = director.settle(director.blank(view), view);
  }

  get isPlaying() {
    return this.#beats.length > 0;
  }

  get secondsLeft() {
    return this.#beats.reduce((sum, beat) => sum + beat.seconds, 0);
  }

  /** @param {View} view The present one. */
  picture(view) {
    return this.#beats[0]?.picture ?? this.#director.settle(this.#end, view);
  }

  /**
   * Adds a step to the scene.
   * @param {P.Event[]} events @param {View} view After them. @param {Cast} cast
   * @param {number} secondsFree Until the player's clock starts. The scene is over by then.
   */
  play(events, view, cast, secondsFree = Infinity) {
    const { beats, end } = this.#director.direct(this.#end, events, cast);
    const wasPlaying = this.isPlaying;
    this.#end = this.#director.settle(end, view);
    this.#beats.push(...beats);
    this.#speed = Math.max(1, this.secondsLeft / Math.min(secondsFree, LONGEST_SCENE_SECONDS));
    if (!(this.#speed <= TOP_SPEED)) this.skip();
    else if (!wasPlaying) this.#show();
  }

  /** Takes in a whole game without playing it. @param {P.Event[][]} steps @param {View} view @param {Cast} cast */
  recall(steps, view, cast) {
    let picture = this.#director.blank(view);
    for (const events of steps) picture = this.#director.direct(picture, events, cast).end;
    this.#end = this.#director.settle(picture, view);
  }

  skip() {
    clearTimeout(this.#timer);
    this.#beats = [];
    redraw();
  }

  #show() {
    redraw();
    const [beat] = this.#beats;
    if (!beat) return;
    if (beat.sound) play(beat.sound);
    const next = () => {
      this.#beats.shift();
      this.#show();
    };
    this.#timer = setTimeout(next, (1000 * beat.seconds) / this.#speed);
  }
}
