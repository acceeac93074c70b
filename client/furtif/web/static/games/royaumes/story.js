// Events as lines of the log and of a card's page.

import { h } from "../../ui/dom.js";
import { listed, pick, say } from "../../ui/texts.js";

/** @typedef {import("../../ui/dom.js").Child} Child @typedef {import("./reading.js").Reading} Reading */

/** @param {Reading} reading @param {P.Event} event @returns {Child} */
export function told(reading, event) {
  /** @param {string} key @param {Record<string, Child>} [values] @param {string | false | null} [variant] */
  const line = (key, values, variant) =>
    say(`royaumes.log.${key}`, { name: "hero" in event && reading.hero(event.hero), ...values }, variant);
  /** @param {P.Name[]} names */
  const all = (names) => listed(names.map(pick));
  switch (event.type) {
    case "chapter":
      return event.retry
        ? line("chapter", { kingdom: pick(event.kingdom.name) }, "retry")
        : h("span.divider", null, pick(event.kingdom.name));
    case "laid":
      return h("span.muted", null, line("laid", { card: pick(event.title) }, event.side));
    case "went":
      return line(
        "went",
        { card: h("strong", null, pick(event.title)) },
        event.to_start ? "to_start" : event.way,
      );
    case "harmed": {
      const { lost, spared, harm, fell } = event;
      const harmed = line(
        "harmed",
        { count: lost, spared, harm: say(`royaumes.harm.${harm}`) },
        lost ? spared > 0 && "partly" : "spared",
      );
      return h("span", { is: { harm: lost } }, harmed, fell && [" ", line("fell")]);
    }
    case "tested":
      return line(
        event.passed ? "passed" : "failed",
        { card: pick(event.title), items: all(event.items) },
        event.items.length > 0 && "items",
      );
    case "helped":
      return line("helped", { items: all(event.items), count: event.hearts });
    case "luck":
      return h("em", null, pick(event.text));
    case "chose":
      return [
        line("chose", { label: pick(event.label) }),
        pick(event.text) && [" ", h("em", null, pick(event.text))],
      ];
    case "used":
      return line(
        "used",
        { item: pick(event.name), count: event.heal },
        event.heal ? "heal" : event.tunnel && "tunnel",
      );
    case "parted":
      return line("parted", { items: all(event.items) }, event.spent && "spent");
    case "gained": {
      const gains = [
        event.heal && `${event.heal}♥`,
        ...event.items.map(pick),
        event.xp && say("royaumes.card.xp", { count: event.xp }),
      ];
      return h("span.gain", null, line("gained", { gains: listed(gains.filter(Boolean)) }));
    }
    case "bonus":
      return h("span.gain", null, line("bonus", { bonus: pick(event.name) }));
    case "traded":
      return line("traded", { item: pick(event.name) });
    case "revived":
      return line("revived", { count: event.hearts });
    case "fragment":
      return h(
        "strong",
        null,
        line("fragment", { count: event.fragments, total: reading.view.kingdoms?.length ?? 4 }),
      );
    case "lost":
      return h("strong.harm", null, line(`lost.${event.why}`));
    case "ended":
      return h("strong", null, say(event.won ? "royaumes.won" : "royaumes.lost"));
    case "timeout":
      return line("timeout");
  }
  return null;
}
