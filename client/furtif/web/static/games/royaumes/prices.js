// The server's prices, put into words. Nothing is worked out here.

import { h, joined, spoken } from "../../ui/dom.js";
import { say, text } from "../../ui/texts.js";
import { glyph } from "./art.js";

/** @typedef {import("../../ui/dom.js").Child} Child @typedef {import("./reading.js").Reading} Reading */

/** @param {{least: number, most: number}} range */
const amount = ({ least, most }) => (least < most ? text("book.range", { least, most }) : String(most));

/** @param {Reading} reading @param {P.Cost} cost @returns {Child[]} */
function whoPays(reading, cost) {
  const isAlone = reading.view.heroes.length === 1;
  const pays = cost.pays ?? [];
  const lost = pays.filter((each) => each.most);
  const own = lost.filter((each) => each.hero !== null);
  const isEven = own.length === 2 && amount(own[0]) === amount(own[1]);
  const hearts = lost.slice(isEven ? 1 : 0).map((each) => {
    const variant = each.hero === null ? "shared" : isEven ? "each" : !isAlone && "hero";
    return say("royaumes.cost", { count: amount(each), name: reading.hero(each.hero ?? 0) }, variant);
  });
  const spared = pays.filter((each) => each.spares);
  const isSparedEvenly =
    spared.length === 2 && spared[0].spares === spared[1].spares && spared[1].hero !== null;
  const spares = spared.slice(isSparedEvenly ? 1 : 0).map(({ hero, spares: count }) => {
    const variant = isSparedEvenly ? "each" : !isAlone && hero !== null && "hero";
    return say("royaumes.cost.spares", { count, name: reading.hero(hero ?? 0) }, variant);
  });
  const fatal =
    cost.fatal && h("strong.harm", null, say("royaumes.cost.fatal", {}, cost.least < cost.most && "maybe"));
  const parts = joined([...hearts, ...spares, cost.blocked && say("royaumes.cost.blocked"), fatal], ", ");
  const now = parts.length ? parts : say("royaumes.cost.free");
  return cost.choice ? [now, ", ", say("royaumes.cost.choice")] : now;
}

/** On two lines if it depends on what the other hero will choose. @param {Reading} reading @param {P.Cost} cost */
export function price(reading, cost, isNamed = false) {
  const alone = whoPays(reading, cost);
  const together = cost.together && whoPays(reading, cost.together);
  if (!together || spoken(together) === spoken(alone))
    return h("span.price", null, isNamed && cost.pays?.length ? say("book.price", { price: alone }) : alone);
  const name = reading.hero(1 - (reading.view.active ?? 0));
  return [
    h("span.price", null, say("royaumes.cost.together", { name, price: together })),
    " ",
    h("span.price.lesser", null, say("royaumes.cost.alone", { name, price: alone })),
  ];
}

/**
 * For a card of the map: what the party would lose if it stays together, and whether by an exit.
 * @param {P.Cost} quoted @param {string} [way]
 */
export function priceTag(quoted, way) {
  const cost = quoted.together ?? quoted;
  const spares = cost.pays?.some((each) => each.spares);
  const sign = cost.blocked
    ? glyph("lock")
    : !cost.most && (spares ? glyph("shield") : cost.choice ? "?" : "✓");
  const is = { fatal: cost.fatal, free: !cost.most && !cost.blocked };
  const hearts = cost.most > 0 && `−${cost.most}♥${cost.least < cost.most ? "?" : ""}`;
  return h("span.price-tag", { is }, way === "exit" && glyph("back"), hearts, sign);
}
