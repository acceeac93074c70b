// A game's rules, as they stand under a room's options.

import { h } from "./dom.js";
import { iconButton, openDialog } from "./parts.js";
import { has, say } from "./texts.js";

/** @typedef {P.RoomInfo["options"]} Options */

/** A section's text has variants such as `.quick.draw` for one value, or `.showdown` for any. @param {string} key @param {Options} options */
function under(key, options) {
  const variants = Object.entries(options).flatMap(([name, value]) => [`${name}.${value}`, name]);
  return say(
    key,
    options,
    variants.find((each) => has(`${key}.${each}`)),
  );
}

/** @param {string} game @param {Options} options */
function sections(game, options) {
  const found = [];
  for (let number = 1; has(`${game}.rules.${number}.title`); number++) {
    const key = `${game}.rules.${number}`;
    found.push(
      h(
        "section",
        null,
        h("h3", null, say(`${key}.title`)),
        h("p.prose", null, under(`${key}.text`, options)),
      ),
    );
  }
  return found;
}

/** With no options, the rules are the standard ones. @param {string} game @param {Options} [options] */
export function rulesButton(game, options = {}) {
  const title = () => [say(`game.${game}`), " · ", say("do.rules")];
  return iconButton("rules", "do.rules", () => openDialog(title, () => sections(game, options)));
}
