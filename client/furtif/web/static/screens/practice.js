// "Play a bot": one tap, with the level and the number of opponents that were last chosen.

import { create } from "../net/route.js";
import { save, saved } from "../net/saved.js";
import { session } from "../net/session.js";
import { h, redraw } from "../ui/dom.js";
import { button } from "../ui/parts.js";
import { counted, say, text } from "../ui/texts.js";

const OPPONENTS = [1, 2, 3, 4];

/**
 * @template {"level" | "opponents"} Key
 * @param {Key} key @param {(typeof saved.practice)[Key][]} values @param {(value: any) => import("../ui/dom.js").Child} label
 */
function menu(key, values, label) {
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = ({ target }) => {
    save({ practice: { ...saved.practice, [key]: values[target.selectedIndex] } });
    redraw();
  };
  /** @param {HTMLSelectElement} select */
  const after = (select) => {
    if (select !== document.activeElement) select.selectedIndex = values.indexOf(saved.practice[key]);
  };
  const options = values.map((value) => h("option", null, label(value)));
  return h("select", { key, "aria-label": text(`practice.${key}`), onchange, after }, options);
}

export function practice() {
  const { level, opponents } = saved.practice;
  const levels = session.welcome?.games?.rest.levels ?? [level];
  const play = () => create("rest", { timer: 0 }, { bots: Array(opponents).fill(level), start: true });
  return h(
    ".practice",
    null,
    button(".primary", say("web.play_bot"), play),
    menu("level", levels, (each) => say("practice.level.named", { level: say(`level.${each}`) })),
    menu("opponents", OPPONENTS, (count) => counted("practice.count", count)),
  );
}
