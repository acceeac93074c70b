// A card, drawn small for the map and large to be read. The editor shows the same drawings.

import { h } from "../../ui/dom.js";
import { pick, text } from "../../ui/texts.js";
import { glyph } from "./art.js";
import { hasCondition, Reading } from "./reading.js";

/** @typedef {import("../../ui/dom.js").Child} Child @typedef {import("./art.js").Kingdom} Kingdom */
/** @typedef {import("./reading.js").Shown} Shown */

/** @type {Record<string, number>} Their places in the catalogue's `ranks`. */
const COURT = { ace: 0, jack: 10, queen: 11, king: 12 };

/** @param {string} id */
const rank = (id) => (id in COURT ? text("ranks").split(" ")[COURT[id]] : id === "joker" ? "★" : id);

/** The sign of the best thing that a card still gives. @param {Pick<Shown, "card" | "given">} tile */
function giftOf({ card, given = [] }) {
  const sources = [card, ...(card.luck ?? [])];
  if (!given.includes("items") && sources.some((each) => each.items?.length)) return "bag";
  if (!given.includes("heal") && sources.some((each) => each.heal)) return "heart";
  return !given.includes("xp") && sources.some((each) => each.xp) && "star";
}

/** @param {P.AdventureCard} card */
const dangerOf = ({ combat, trial, luck }) =>
  combat ? "combat" : trial ? "trial" : Boolean(luck?.length) && "luck";

/** A card with none of its own shows what it does. @param {Kingdom} kingdom @param {P.AdventureCard} card */
export function emblem(kingdom, card) {
  const asks = card.choices?.length ? "choice" : hasCondition(card) && "lock";
  const drawn = card.emblem || glyph(dangerOf(card) || asks || giftOf({ card }) || kingdom);
  return h("span.emblem", { "aria-hidden": true, says: "" }, drawn);
}

/** Its rank and ways on at the top, and what it holds at the bottom. @param {Kingdom} kingdom @param {Shown} tile */
export function face(kingdom, tile) {
  const { id, card, needed, passed, chosen } = tile;
  const ways = /** @type {const} */ (["snow", "ladder", "tunnel"]).filter((each) => card[each]);
  const holds = /** @type {const} */ ([
    id === "ace" ? "fragment" : needed ? "key" : giftOf(tile),
    !passed && hasCondition(card) && "lock",
    dangerOf(card),
    Boolean(card.choices?.length) && chosen == null && "choice",
  ]).filter((each) => each !== false);
  return h(
    `span.miniature.${kingdom}`,
    { "aria-hidden": true },
    h("span.top", null, h("b", null, rank(id)), ways.map(glyph)),
    emblem(kingdom, card),
    h("span.tile-title", null, pick(card.title)),
    h("span.bottom", null, holds.slice(0, 3).map(glyph)),
  );
}

/** @param {Kingdom} kingdom @param {Shown} tile @param {Child} [aside] */
export function heading(kingdom, { id, card }, aside) {
  const corner = h("span.corner", { "aria-hidden": true }, rank(id));
  return h(".heading", null, emblem(kingdom, card), h("h3.grow", null, pick(card.title)), aside, corner);
}

/** @param {Child[]} effects */
export const effectList = (effects) => effects.some(Boolean) && h("span.effects", null, effects);

/** @param {Kingdom} kingdom @param {P.Tile["id"]} id @param {P.AdventureCard} card */
export const miniature = (kingdom, id, card) => face(kingdom, { id, card });

/**
 * A card that is in no game, with its story and its options.
 * @param {Kingdom} kingdom @param {P.Tile["id"]} id @param {P.AdventureCard} card
 * @param {Record<string, P.Gear>} gear @param {Record<string, P.Name>} labels
 */
export function preview(kingdom, id, card, gear, labels) {
  const reading = new Reading(/** @type {any} */ ({ tiles: [], heroes: [], gear, labels }));
  const options = (card.choices ?? []).map((option) =>
    h("li", null, h("strong", null, pick(option.label)), effectList(reading.effects(option))),
  );
  return h(
    `article.leaf.${kingdom}`,
    null,
    heading(kingdom, { id, card }),
    pick(card.text) && h("p.tale", null, pick(card.text)),
    effectList(reading.rules({ id, card: { ...card, choices: [] } })),
    options.length > 0 && h("ul.options", null, options),
  );
}
