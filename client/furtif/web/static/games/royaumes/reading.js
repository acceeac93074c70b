// A view, put into words: its cards and its gear.

import { h, joined } from "../../ui/dom.js";
import { named } from "../../ui/parts.js";
import { pick, say, text } from "../../ui/texts.js";

/** @typedef {import("../../ui/dom.js").Child} Child */

/** @param {string} tone @param {Child} label */
const tag = (tone, label) => h(`span.tag.${tone}`, null, label);

export class Reading {
  /** @param {P.RoyaumesView} view */
  constructor(view) {
    this.view = view;
    this.tiles = Object.fromEntries(view.tiles.map((tile) => [tile.id, tile]));
  }

  /** @param {number} hero */
  hero = (hero) => named(hero, pick(this.view.heroes[hero].name));

  /** @param {string} gear */
  gear = (gear) => pick(this.view.gear[gear].name);

  /** @param {P.Tile} tile */
  rank({ id }) {
    const index = { ace: 0, jack: 10, queen: 11, king: 12 }[/** @type {string} */ (id)];
    return index === undefined ? (id === "joker" ? "★" : id) : text("ranks").split(" ")[index];
  }

  /** @param {{combat?: number, trial?: number}} effects */
  harms({ combat, trial }) {
    return [combat ? say("royaumes.card.combat", { count: combat }) : null, trial ? say("royaumes.card.trial", { count: trial }) : null].filter(Boolean);
  }

  /** What has already been given is left out. @param {P.Rewards} rewards @param {P.Tile} tile @returns {Child[]} */
  rewards({ heal, items = [], xp }, { given }) {
    return [
      heal && !given.includes("heal") ? say("royaumes.card.heal", { count: heal }) : null,
      ...(given.includes("items") ? [] : items.map((item) => `+ ${this.gear(item)}`)),
      xp && !given.includes("xp") ? ["+", say("royaumes.card.xp", { count: xp })] : null,
    ].filter(Boolean);
  }

  /** @param {P.AdventureCard} card @returns {Child[]} */
  condition({ needs, spends, needs_one_of, needs_xp, otherwise = {} }) {
    /** @param {string} key @param {string[] | undefined} items @param {string} joint */
    const part = (key, items, joint) => items && say(`royaumes.card.${key}`, { items: items.map(this.gear).join(joint) });
    return [
      part("needs", needs, " + "),
      part("spends", spends, " + "),
      part("needs", needs_one_of, " / "),
      needs_xp && say("royaumes.card.needs", { items: say("royaumes.card.xp", { count: needs_xp }) }),
      ...Object.entries(otherwise).map(([field, count]) => say(`royaumes.card.otherwise.${field}`, { count: Number(count) })),
    ].filter(Boolean);
  }

  /** All that a card does, in the order that it does it. @param {P.Tile} tile */
  rules(tile) {
    const { card } = tile;
    const condition = tile.passed ? [] : this.condition(card);
    const helps = Object.entries(card.helped_by ?? {}).map(([item, amount]) => `${this.gear(item)} (${amount}♥)`);
    const luck = card.luck?.map((each) => joined([...this.harms(each), ...this.rewards(each, tile)], " ")).map((each) => (each.length ? each : "–"));
    const apart = card.apart && this.view.heroes.length > 1 ? this.rewards(card.apart, tile) : [];
    return h(
      "p.tags",
      null,
      card.snow && tag("cold", say("royaumes.card.snow")),
      condition.length > 0 && tag("gold", joined(condition, ", ")),
      this.harms(card).map((harm) => tag("bad", harm)),
      helps.length > 0 && tag("plain", say("royaumes.card.helped_by", { items: helps.join(", ") })),
      this.rewards(card, tile).map((reward) => tag("good", reward)),
      luck && tag("plain", say("royaumes.card.luck", { outcomes: joined(luck, " / ") })),
      apart.length > 0 && tag("good", say("royaumes.card.apart", { rewards: joined(apart, " ") })),
      tile.needed && tag("gold", say(tile.id === "ace" ? "royaumes.card.fragment" : "royaumes.card.needed")),
      card.ladder && tag("plain", say("royaumes.card.ladder")),
      card.tunnel && tag("plain", say("royaumes.card.tunnel")),
    );
  }

  /** @param {P.Gear} gear */
  powers(gear) {
    const guards = /** @type {const} */ (["spares", "reduces"]).flatMap((power) =>
      Object.entries(gear[power] ?? {}).map(([harm, count]) => say(`royaumes.power.${power}`, { count, harm: say(`royaumes.harm.${harm}`) })),
    );
    const others = /** @type {const} */ (["healing", "max_hearts", "hearts", "climbs"]).map((power) => gear[power] && say(`royaumes.power.${power}`, { count: Number(gear[power]) }));
    return joined([...guards, ...others], ", ");
  }

  /** @param {P.Cost} cost @param {boolean} [toll] Each pays their own. @returns {Child} */
  price({ least, most, fatal, shared, blocked }, toll) {
    const mayFollow = this.view.heroes.some((hero, number) => number !== this.view.active && hero.hearts && !hero.plan);
    const party = !toll && (shared ? "shared" : mayFollow && "alone");
    return joined([most ? say("royaumes.cost", { count: least < most ? `${least}…${most}` : most }, party) : null, blocked && say("royaumes.cost.blocked"), fatal && say("royaumes.cost.fatal", {}, least < most && "maybe")], " · ");
  }
}
