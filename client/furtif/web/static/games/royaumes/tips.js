// Each thing is explained when it first matters, until the player has acted with the explanation in view.

import { save, saved } from "../../net/saved.js";
import { say } from "../../ui/texts.js";
import { glyph } from "./art.js";
import { hasCondition } from "./reading.js";

/** @param {P.RoyaumesView} view @param {P.Prompt} prompt */
export function tipFor(view, prompt) {
  const here = view.tiles.find((tile) => tile.id === view.heroes[prompt.hero ?? 0].at)?.card;
  const revealed = view.tiles.filter((tile) => view.revealed.includes(tile.id));
  /** @param {string} type */
  const may = (type) => prompt.legal.some((action) => action.type === type);
  const matters = {
    revive: may("revive"),
    explore: may("explore") && !view.heroes.some((hero) => hero.plan),
    place: may("place"),
    choice: may("choose"),
    split: may("split"),
    bonus: may("bonus"),
    partner: may("go") && view.heroes.some((hero) => hero.plan),
    move: may("go") && !may("explore"),
    protection: prompt.layouts?.[0]?.some(({ cost }) => cost.pays?.some((each) => each.spares)),
    damage: revealed.some(({ card }) => card.combat || card.trial),
    needed: revealed.some((tile) => tile.needed && tile.id !== "ace"),
    condition: revealed.some((tile) => hasCondition(tile.card)),
    snow: revealed.some((tile) => tile.card.snow),
    luck: revealed.some((tile) => tile.card.luck),
    ladder: may("go") && here?.ladder,
    tunnel: may("go") && here?.tunnel,
    use: may("use"),
    exit: may("go") && view.turn > 1,
    sheet: may("go") && view.turn > 4,
    swap: may("place") && view.turn > 5,
  };
  return Object.entries(matters).find(([name, does]) => does && !saved.tips.includes(name))?.[0];
}

/** @param {string | undefined} name */
export const learnt = (name) => name && !saved.tips.includes(name) && save({ tips: [...saved.tips, name] });

/** @param {string} name */
export function tip(name) {
  const signs = /** @type {const} */ ([
    "key",
    "lock",
    "snow",
    "luck",
    "ladder",
    "tunnel",
    "back",
    "bag",
    "shield",
  ]);
  return say(`tip.${name}`, Object.fromEntries(signs.map((sign) => [sign, glyph(sign)])));
}
