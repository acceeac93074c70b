// Each thing is explained when it first appears, until the player has acted on it or put it away.

import { h } from "../../ui/dom.js";
import { iconButton } from "../../ui/parts.js";
import { save, saved } from "../../net/saved.js";
import { say } from "../../ui/texts.js";

/** @param {P.RoyaumesView} view @param {P.Prompt} prompt */
export function tipFor(view, prompt) {
  const cards = view.tiles.map((tile) => tile.card);
  /** @param {string} type */
  const may = (type) => prompt.legal.some((action) => action.type === type);
  const showing = {
    explore: may("explore"),
    place: may("place"),
    move: may("go") && !may("explore"),
    split: may("split"),
    bonus: may("bonus"),
    revive: may("revive"),
    needed: view.tiles.some((tile) => tile.needed),
    condition: cards.some((card) => card.needs || card.spends || card.needs_one_of || card.needs_xp),
    ladder: cards.some((card) => card.ladder),
    tunnel: cards.some((card) => card.tunnel),
    snow: cards.some((card) => card.snow),
    luck: cards.some((card) => card.luck),
    exit: view.turn > 2,
    partner: view.heroes.length > 1,
  };
  return Object.entries(showing).find(([name, shows]) => shows && !saved.tips.includes(name))?.[0];
}

/** @param {string | undefined} name */
export const learnt = (name) => name && save({ tips: [...saved.tips, name] });

/** @param {string | undefined} name */
export function tip(name) {
  return name && h(".coach.row", null, h("p.grow", null, say(`tip.${name}`)), iconButton("close", "do.close", () => learnt(name)));
}
