// What a player has picked and read, and the ways that a prompt offers. It lasts as long as the page.

import { confirm } from "../../ui/parts.js";

/** @typedef {import("../../net/room.js").Room} Room @typedef {P.Tile["id"]} CardId */
/** @typedef {{action: P.Go, cost: P.Cost}} Way */

/** @type {WeakMap<Room, Picker>} */
const pickers = new WeakMap();

/** The cheapest way to each card. A step is better than a toll that a protection would cover. @param {P.Prompt | null} prompt */
export function waysOf(prompt) {
  /** @type {Map<CardId, Way>} */
  const ways = new Map();
  prompt?.legal.forEach((action, index) => {
    const cost = prompt.costs?.[index];
    if (action.type === "go" && cost && !ways.has(action.to)) ways.set(action.to, { action, cost });
  });
  return ways;
}

/** Asks first if a hero could fall. @param {P.Cost | null | undefined} cost @param {() => unknown} play */
export const carefully = (cost, play) =>
  cost?.fatal ? () => confirm("royaumes.warning", "royaumes.anyway", play) : play;

export class Picker {
  /** @type {CardId | null} The card that is being read, and perhaps gone to. */
  selected = null;
  /** Which of a `place` prompt's layouts is shown. */
  layout = 0;
  showsWholeMap = false;
  /** @type {Map<number, {turn: number, placing: P.Placing}>} By hero: the step that goes with the cards just laid. */
  steps = new Map();
  #read = { of: "", count: 0 };
  #promptKey = "";
  #room;

  /** @param {Room} room */
  constructor(room) {
    this.#room = room;
  }

  /** A pick is dropped with each new prompt of the player's. @param {Room} room */
  static of(room) {
    const picker = pickers.get(room) ?? new Picker(room);
    pickers.set(room, picker);
    if (room.prompt && room.promptKey !== picker.#promptKey) {
      Object.assign(picker, { selected: null, layout: 0, showsWholeMap: false });
      picker.#promptKey = room.promptKey;
    }
    return picker;
  }

  /** @param {CardId} card */
  toggle(card) {
    this.selected = this.selected === card ? null : card;
    this.showsWholeMap = false;
  }

  /** How many of the pages that are open have been turned. @param {import("./director.js").Picture} picture */
  pagesRead({ pages, chapters }) {
    const of = `${this.#room.info.games - Number(Boolean(this.#room.state.result))} ${chapters} ${pages[0]?.event.type}`;
    if (of !== this.#read.of) this.#read = { of, count: 0 };
    return this.#read.count;
  }

  turnPage(pages = 1) {
    this.#read.count += pages;
  }

  /** One tap lays the cards and goes to one. @param {P.Prompt} prompt @param {number} layout @param {P.Placing} placing */
  layAndGo(prompt, layout, placing) {
    const { turn } = /** @type {P.RoyaumesView} */ (this.#room.state.view);
    this.steps.set(prompt.hero ?? 0, { turn, placing });
    this.#room.act(prompt, prompt.legal[layout]);
  }

  /** The second half of that tap. A step whose price has changed meanwhile is only picked. */
  goOn() {
    const { prompt, state } = this.#room;
    const step = prompt?.kind === "move" && this.steps.get(prompt.hero ?? 0);
    if (!step) return;
    this.steps.delete(prompt.hero ?? 0);
    const way =
      step.turn === /** @type {P.RoyaumesView} */ (state.view).turn && waysOf(prompt).get(step.placing.card);
    if (!way) return;
    this.selected = way.action.to;
    if (JSON.stringify(way.cost) !== JSON.stringify(step.placing.cost)) return;
    this.#room.act(prompt, way.action).then(() => {
      this.selected = null;
    });
  }
}
