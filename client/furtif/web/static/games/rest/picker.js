// What the player is about to play: always one of the prompt's legal actions, or none.

/** @typedef {string | number} Item A card, or a seat to dodge. */

/** @param {P.Action | null} action @returns {Item[]} */
export function itemsOf(action) {
  if (action?.type === "move" || action?.type === "block") return [action.card];
  return action?.type === "strike" ? action.cards : action?.type === "dodge" ? action.seats : [];
}

export class Picker {
  /** @type {P.Action | undefined} */
  hint;
  /** @type {P.Action | null} */
  action = null;
  /** Whether the player struck before the go of a race. */
  falseStart = false;

  /** In the guided game, only what is being taught can be played. @param {P.Prompt} prompt */
  constructor(prompt) {
    this.prompt = prompt;
    this.legal = prompt.advice ? [prompt.advice.action] : prompt.legal;
    this.usable = new Set(this.legal.flatMap(itemsOf));
    /** The legal action that uses nothing: to yield, or to dodge nobody. */
    this.refusal = this.legal.find((action) => !itemsOf(action).length);
    // A dodge starts with everybody picked.
    if (prompt.kind === "dodge")
      this.action = this.legal.find((action) => itemsOf(action).length === this.usable.size) ?? null;
  }

  get picked() {
    return itemsOf(this.action);
  }

  /** Picks what a hint names. To yield or to fight has a button of its own. @param {P.Action} hint */
  follow(hint) {
    const isHinted = (/** @type {P.Action} */ action) => String(itemsOf(action)) === String(itemsOf(hint));
    this.hint = hint;
    this.action =
      this.legal.find((action) => action !== this.refusal && action.type === hint.type && isHinted(action)) ??
      null;
  }

  /** Adds or drops an item if that gives a legal set; else takes the nearest set that has it. @param {Item} item */
  toggle(item) {
    const dropping = this.picked.includes(item);
    const wanted = dropping ? this.picked.filter((each) => each !== item) : [...this.picked, item];
    /** @param {P.Action} action */
    const distance = (action) => {
      const items = itemsOf(action);
      return items.length + wanted.length - 2 * items.filter((each) => wanted.includes(each)).length;
    };
    const fitting = this.legal.filter((action) =>
      dropping ? wanted.length && !distance(action) : itemsOf(action).includes(item),
    );
    this.action = fitting.sort((a, b) => distance(a) - distance(b))[0] ?? null;
  }

  /** Takes the next legal action of that rank, round and round. Returns whether there is one. @param {string} rank */
  cycle(rank) {
    const ofRank = this.legal.filter(
      (action) => String(itemsOf(action)[0])[0] === rank && action.type !== "dodge",
    );
    if (!ofRank.length) return false;
    this.action = ofRank[((this.action ? ofRank.indexOf(this.action) : -1) + 1) % ofRank.length];
    return true;
  }
}
