// The ways to play at once: one tap, with the choices that were last made.

import { create } from "../net/route.js";
import { save, saved } from "../net/saved.js";
import { session } from "../net/session.js";
import { h, redraw } from "../ui/dom.js";
import { button } from "../ui/parts.js";
import { counted, say, text } from "../ui/texts.js";

const OPPONENTS = [1, 2, 3, 4];

/**
 * @param {"practice" | "adventure"} group @param {string} key @param {(string | number)[]} values
 * @param {(value: any) => import("../ui/dom.js").Child} label
 */
function menu(group, key, values, label) {
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = ({ target }) => {
    save({ [group]: { ...saved[group], [key]: values[target.selectedIndex] } });
    redraw();
  };
  /** @param {HTMLSelectElement} select */
  const after = (select) => {
    const chosen = /** @type {Record<string, string | number>} */ (saved[group])[key];
    if (select !== document.activeElement) select.selectedIndex = values.indexOf(chosen);
  };
  const options = values.map((value) => h("option", null, label(value)));
  return h("select", { key, "aria-label": text(`practice.${key}`), onchange, after }, options);
}

export function adventure() {
  const { hero, difficulty } = saved.adventure;
  const options = hero === "both" ? { difficulty, heroes: 2 } : { difficulty, hero };
  return [
    h(
      ".practice",
      null,
      button(".primary", say("do.play_alone"), () => create("royaumes", options, { start: true })),
      menu("adventure", "hero", ["alec", "mia", "both"], (each) => say(`practice.hero.${each}`)),
      menu("adventure", "difficulty", ["easy", "medium", "expert"], (each) =>
        say(`practice.difficulty.${each}`),
      ),
    ),
    button("", say("web.with_bot"), () => create("royaumes", options, { bots: ["normal"], start: true })),
  ];
}

export function practice() {
  const { level, opponents } = saved.practice;
  const levels = session.welcome?.games?.rest.levels ?? [level];
  const play = () => create("rest", { timer: 0 }, { bots: Array(opponents).fill(level), start: true });
  return h(
    ".practice",
    null,
    button(".primary", say("web.play_bot"), play),
    menu("practice", "level", levels, (each) => say("practice.level.named", { level: say(`level.${each}`) })),
    menu("practice", "opponents", OPPONENTS, (count) => counted("practice.count", count)),
  );
}
