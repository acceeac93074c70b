// A view, put into words: its cards and its gear.

import { h, joined } from "../../ui/dom.js";
import { named } from "../../ui/parts.js";
import { counted, pick, say } from "../../ui/texts.js";
import { glyph } from "./art.js";

/** @typedef {import("../../ui/dom.js").Child} Child @typedef {P.AdventureCard | P.Option} Encounter */
/** @typedef {Pick<P.Tile, "id" | "card"> & Partial<P.Tile>} Shown A tile, or a card that is in no game. */

/** @param {string} tone @param {import("./art.js").Glyph} sign @param {Child} words */
export const effect = (tone, sign, words) =>
  h(`span.effect.${tone}`, null, glyph(sign), h("span", null, words));

/** @param {Encounter} card */
export const hasCondition = (card) =>
  [card.needs, card.spends, card.needs_one_of, card.needs_choice].some((ids) => ids?.length) ||
  Boolean(card.needs_xp || card.needs_fragments || card.needs_hero);

export class Reading {
  /** @param {P.RoyaumesView} view */
  constructor(view) {
    this.view = view;
    this.tiles = Object.fromEntries(view.tiles.map((tile) => [tile.id, tile]));
  }

  /** @param {number} hero */
  hero = (hero) => named(hero, pick(this.view.heroes[hero].name));

  /** @param {string} gear */
  gear = (gear) => pick(this.view.gear[gear]?.name) || gear;

  /** Also of one who is not in this game. @param {string} id */
  #nameOf(id) {
    return pick(this.view.heroes.find((hero) => hero.id === id)?.name) || (id === "mia" ? "Mia" : "Alec");
  }

  /** @param {P.Effects} effects @returns {Child[]} */
  #harms({ combat, trial }) {
    return [
      combat ? effect("bad", "combat", say("royaumes.card.combat", { count: combat })) : null,
      trial ? effect("bad", "trial", say("royaumes.card.trial", { count: trial })) : null,
    ].filter(Boolean);
  }

  /** @param {P.Rewards} rewards @param {string[]} given What is left out. @returns {Child[]} */
  #rewards({ heal, items = [], xp }, given = []) {
    return [
      heal && !given.includes("heal") ? effect("good", "heart", say("book.heal", { count: heal })) : null,
      ...(given.includes("items") ? [] : items.map((item) => effect("good", "bag", this.#withPowers(item)))),
      xp && !given.includes("xp")
        ? effect("good", "star", ["+", say("royaumes.card.xp", { count: xp })])
        : null,
    ].filter(Boolean);
  }

  /** @param {{lose_items?: string[], to_start?: boolean, back?: boolean}} setbacks @returns {Child[]} */
  #setbacks({ lose_items = [], to_start, back }) {
    const items = lose_items
      .filter((item) => this.#isHeld(item))
      .map(this.gear)
      .join(", ");
    return [
      items && effect("bad", "bag", say("royaumes.card.lose_items", { items })),
      (to_start || back) && effect("plain", "back", say(`royaumes.card.${to_start ? "to_start" : "back"}`)),
    ].filter(Boolean);
  }

  /** @param {Encounter} encounter @returns {Child[]} */
  #condition({ needs, spends, needs_one_of, needs_xp, needs_fragments, needs_choice = [], needs_hero }) {
    /** @param {string} key @param {Child} items */
    const part = (key, items) => items && say(`royaumes.card.${key}`, { items });
    const label = (/** @type {string} */ id) => pick(this.view.labels?.[id]) || id;
    return [
      part("needs", needs?.map(this.gear).join(" + ")),
      part("spends", spends?.map(this.gear).join(" + ")),
      part("needs", needs_one_of?.map(this.gear).join(" / ")),
      part("needs", needs_xp && say("royaumes.card.xp", { count: needs_xp })),
      part("needs", needs_fragments && counted("royaumes.card.fragments", needs_fragments)),
      ...needs_choice.map((id) => say("royaumes.card.needs_choice", { label: label(id) })),
      needs_hero && say("royaumes.card.needs_hero", { name: this.#nameOf(needs_hero) }),
    ];
  }

  /** A card that is in no game takes every item as held. @param {string} item */
  #isHeld(item) {
    const { heroes } = this.view;
    return !heroes.length || heroes.some((hero) => hero.items.includes(item));
  }

  /** Those that the heroes hold, then those that would help. @param {Encounter} encounter @returns {Child[]} */
  #helpers({ helped_by = {} }) {
    return [true, false].map((isHeld) => {
      const helpers = Object.entries(helped_by).filter(([id]) => this.#isHeld(id) === isHeld);
      const items = helpers.map(([id, count]) => `${this.gear(id)} (${count}♥)`).join(", ");
      const words = say(isHeld ? "royaumes.card.helped_by" : "book.would_help", { items });
      return items && h(`span.effect.${isHeld ? "plain" : "lacking"}`, null, words);
    });
  }

  /** @param {string} item @returns {Child} */
  #withPowers(item) {
    const powers = this.powers(this.view.gear[item] ?? {});
    return [this.gear(item), powers.length > 0 && h("span.powers", null, " · ", powers)];
  }

  /** @param {P.Otherwise} otherwise @returns {Child[]} */
  #otherwise({ lose, back, go_on, to_start, lose_items = [] }) {
    const values = { count: lose, items: lose_items.map(this.gear).join(", ") };
    return Object.entries({ lose, back, to_start, lose_items: lose_items.length, go_on }).map(
      ([key, holds]) => holds && say(`royaumes.card.otherwise.${key}`, values),
    );
  }

  /** What a card or an option does, in order. @param {Encounter} encounter @param {Partial<P.Tile>} tile */
  effects(encounter, { given, passed } = {}) {
    const otherwise = "otherwise" in encounter && encounter.otherwise;
    const condition = [...this.#condition(encounter), ...this.#otherwise(otherwise || {})];
    const outcomes = (encounter.luck ?? [])
      .map((each) => [...this.#harms(each), ...this.#rewards(each, given), ...this.#setbacks(each)])
      .map((each) => (each.length ? each : say("book.nothing")));
    return [
      !passed && hasCondition(encounter) && effect("gold", "lock", joined(condition, ", ")),
      ...this.#harms(encounter),
      ...this.#helpers(encounter),
      ...this.#rewards(encounter, given),
      outcomes.length > 0 &&
        effect("plain", "luck", say("royaumes.card.luck", { outcomes: joined(outcomes, " / ") })),
      ...this.#setbacks(encounter),
    ].filter(Boolean);
  }

  /** What a card keeps for one hero, or for heroes who are apart. @param {Shown} tile @returns {Child[]} */
  #special({ card, given, given_to }) {
    const { heroes } = this.view;
    const own = /** @type {const} */ (["alec", "mia"]).map((id) => {
      const isHere = !heroes.length || heroes.some((hero) => hero.id === id);
      const kept = (isHere && card.for_hero?.[id]) || {};
      const effects = [...this.#harms(kept), ...(given_to?.includes(id) ? [] : this.#rewards(kept))];
      return effects.length > 0 && say("royaumes.card.for_hero", { name: this.#nameOf(id), effects });
    });
    const rewards = card.apart && heroes.length !== 1 ? this.#rewards(card.apart, given) : [];
    const apart = rewards.length > 0 && say("royaumes.card.apart", { rewards });
    return [...own, apart].map((words) => words && h("span.effect.plain", null, h("span", null, words)));
  }

  /** An option's label, and the damage that it deals for certain, before any help. @param {P.Option} option */
  #atAGlance = ({ label, combat = 0, trial = 0, luck }) => [
    pick(label),
    combat + trial > 0 && h("b.harm", null, `\u00a0−${combat + trial}♥`),
    Boolean(luck?.length) && ["\u00a0", glyph("luck")],
  ];

  /** The ways on from a card. @param {P.AdventureCard} card */
  passages({ ladder, tunnel }) {
    return [
      ladder && effect("plain", "ladder", say("book.ladder")),
      tunnel && effect("plain", "tunnel", say("book.tunnel")),
    ];
  }

  /** All that a card would do to those who come now. @param {Shown} tile @returns {Child[]} */
  rules(tile) {
    const { card, chosen, id, needed } = tile;
    const labels = (card.choices ?? []).map((option) => pick(option.label));
    const choice =
      chosen == null
        ? say("royaumes.card.choice", { options: joined((card.choices ?? []).map(this.#atAGlance), " / ") })
        : say("royaumes.card.chosen", { label: labels[chosen] });
    return [
      id === "ace"
        ? effect("gold", "fragment", say("book.fragment"))
        : needed && effect("gold", "key", say("book.needed")),
      card.snow && effect("cold", "snow", say("book.snow")),
      ...this.effects(card, tile),
      ...this.#special(tile),
      labels.length > 0 && effect("plain", "choice", choice),
      ...this.passages(card),
    ].filter(Boolean);
  }

  /** @param {P.Gear} gear */
  powers = (gear) => {
    const guards = /** @type {const} */ (["spares", "reduces"]).flatMap((power) =>
      Object.entries(gear[power] ?? {}).map(
        ([harm, count]) =>
          count && say(`royaumes.power.${power}`, { count, harm: say(`royaumes.harm.${harm}`) }),
      ),
    );
    const { healing, max_hearts, hearts, climbs, use } = gear;
    const others = { healing, max_hearts, hearts, climbs, "use.heal": use?.heal, "use.tunnel": use?.tunnel };
    const words = Object.entries(others).map(
      ([power, count]) => count && say(`royaumes.power.${power}`, { count: Number(count) }),
    );
    return joined([...guards, ...words], ", ");
  };
}
