// The two cards that exploring has revealed. A tap on one lays both, and goes there.

import { h } from "../../ui/dom.js";
import { button } from "../../ui/parts.js";
import { pick, say } from "../../ui/texts.js";
import { effectList, emblem } from "./cards.js";
import { carefully } from "./picker.js";
import { price } from "./prices.js";

/** @typedef {import("./board.js").Table} Table */

/** In the layout that is shown, or else in the one that has this card. @param {Table} table @param {P.Tile["id"]} card */
export function offerOf({ prompt, picker, learn }, card) {
  const placingIn = (/** @type {number} */ layout) =>
    prompt?.layouts?.[layout]?.find((each) => each.card === card);
  const layout = [picker.layout, 0, 1].find(placingIn) ?? 0;
  const placing = placingIn(layout);
  if (!prompt || !placing) return null;
  const take = () => {
    learn();
    picker.layAndGo(prompt, layout, placing);
  };
  return { placing, take: carefully(placing.cost, take) };
}

/** Those who watch see the same cards, with no price. @param {Table} table */
export function offers(table) {
  const { view, reading } = table;
  const rows = view.revealed.map((id) => {
    const [tile, offer] = [reading.tiles[id], offerOf(table, id)];
    const side = offer && h("span.side", null, say(`book.side.${offer.placing.side}`));
    const title = h(
      "span.heading",
      null,
      emblem(view.kingdom.id, tile.card),
      h("strong.grow", null, pick(tile.card.title)),
      side,
    );
    const cost =
      offer &&
      h(
        "span.toll",
        null,
        h("span.grow", null, price(reading, offer.placing.cost, true)),
        h("b", null, say("web.go")),
      );
    return button(
      `.leaf.offer.${view.kingdom.id}`,
      [title, effectList(reading.rules(tile)), cost],
      offer?.take,
      { key: id, "data-offer": id },
    );
  });
  return h(".offers", { tabindex: -1 }, rows);
}
