// The dock's buttons. Each shows its price before it is pressed.

import { h } from "../../ui/dom.js";
import { button, closeDialog, confirm, named } from "../../ui/parts.js";
import { counted, pick, say } from "../../ui/texts.js";
import { glyph } from "./art.js";
import { effectList } from "./cards.js";
import { showSheets } from "./heroes.js";
import { carefully } from "./picker.js";
import { price, priceTag } from "./prices.js";
import { effect } from "./reading.js";

/** @typedef {import("./board.js").Table} Table @typedef {import("../../ui/dom.js").Child} Child */
/** @typedef {import("../../net/room.js").Room} Room */

/** @type {Record<string, string>} */
const ARROWS = { right: "→", down: "↓", up: "↑" };

/** It is the same element from one prompt to the next, and so keeps the focus. @param {Child} label @param {(() => unknown) | null} press */
export const primary = (label, press, danger = false) =>
  button(".primary.confirm", label, press, { is: { danger } });

/** @param {Child} title @param {Child} detail */
const twoLines = (title, detail) => h("span.lines", null, h("span", null, title), " ", detail);

/** @param {Table} table @param {number} index @param {Child} label */
function direct({ prompt, play }, index, label) {
  const action = prompt?.legal[index];
  return button(".direct", label, action && carefully(prompt.costs?.[index], () => play(action)), {
    key: index,
    "data-action": index,
  });
}

/** Closed options say what they need. A partner sees them too, to have a say. @param {Table} table */
function options(table) {
  const { view, reading, prompt } = table;
  const rows = (reading.tiles[view.resolving ?? ""]?.card.choices ?? []).map((option, number) => {
    const index =
      prompt?.legal.findIndex((action) => action.type === "choose" && action.option === number) ?? -1;
    const cost = prompt?.costs?.[index];
    const remembered = option.remember && effect("plain", "choice", say("royaumes.card.remember"));
    const paid = cost?.pays?.length ? h("span.paid", null, price(reading, cost)) : null;
    const title = h("span.row", null, h("span.grow", null, pick(option.label)), " ", paid);
    const label = twoLines(title, effectList([...reading.effects(option), remembered]));
    return index < 0
      ? button(".closed", label, null, { key: `closed ${number}` })
      : direct(table, index, label);
  });
  return h(".answers.listed", null, rows);
}

/** @param {Table} table @param {P.Prompt} prompt */
function answers(table, prompt) {
  const { view, reading } = table;
  const rows = prompt.legal.map((action, index) => {
    const cost = prompt.costs?.[index];
    if (action.type === "award") return direct(table, index, reading.hero(action.hero));
    if (action.type !== "bonus") return cost && direct(table, index, price(reading, cost));
    const powers = h("span.price", null, reading.powers(view.gear[action.bonus]));
    return direct(table, index, twoLines(reading.gear(action.bonus), powers));
  });
  return h(".answers", { is: { listed: prompt.kind === "bonus" } }, rows);
}

/** @param {Table} table @param {P.Prompt} prompt */
function placing({ picker, play }, { legal }) {
  const swap = () => Object.assign(picker, { layout: (picker.layout + 1) % legal.length });
  return h(
    ".answers",
    null,
    button(".swap", say("web.swap"), swap, { repeats: true }),
    button(".confirm", say("web.lay"), () => play(legal[picker.layout])),
  );
}

/** The card that the other hero has chosen, if this one can go there too. @param {Table} table */
function following({ view, ways }) {
  const plan = view.heroes.find((hero) => hero.plan)?.plan;
  return plan?.type === "go" ? ways.get(plan.to) : undefined;
}

/** @param {Table} table @param {P.Prompt} prompt */
function moving(table, prompt) {
  const { room, view, reading, picker, ways, hero, play } = table;
  const [me, [first]] = [prompt.hero ?? 0, prompt.legal];
  const explores = first.type === "explore";
  // Leaving the map only to come back to the same card is offered when that card is picked, and not at the start.
  const isUseful = (/** @type {string} */ to) => to !== hero.at || !explores || view.tiles.length > 1;
  const picked = picker.selected && isUseful(picker.selected) ? ways.get(picker.selected) : undefined;
  const way = picked ?? (picker.selected ? undefined : following(table));
  const others = [...ways.values()].filter(
    (each) => each !== way && (each.action.to !== hero.at || (ways.size === 1 && !explores)),
  );
  const steps = others
    .filter(({ action }) => action.way in ARROWS && !picked)
    .map(({ action: { way: how, to }, cost }) => {
      const { emblem, title } = reading.tiles[to].card;
      const names = [h("span", { "aria-hidden": true }, emblem), h("span.unseen", null, pick(title))];
      return button(".way.step", [ARROWS[how], names, priceTag(cost)], () => picker.toggle(to), { key: to });
    });
  // One button leads to an exit, and from there to the other.
  const exit = others.find(({ action }) => action.way === "exit")?.action.to;
  const back = way?.action.way === "exit" ? say("web.back_to", { card: exit }) : say("book.exit");
  const shortcuts = [
    ...steps,
    ...(exit ? [button(".way", [glyph("back"), back], () => picker.toggle(exit))] : []),
  ];
  const indexOf = (/** @type {string} */ type) => prompt.legal.findIndex((action) => action.type === type);
  const idle = ["wait", "skip"].map(
    (type) => indexOf(type) >= 0 && direct(table, indexOf(type), say(`royaumes.do.${type}`)),
  );
  const bag =
    (indexOf("use") >= 0 || indexOf("take") >= 0) &&
    button(".way", [glyph("bag"), h("span", { is: { unseen: way || explores } }, say("web.trade"))], () =>
      showSheets(room, indexOf("take") < 0 ? me : 1 - me),
    );
  const revivals = prompt.legal.map(
    (action, index) => action.type === "revive" && direct(table, index, `${action.hearts}♥`),
  );
  const explore = () => play(first);
  let main = explores
    ? primary(say("royaumes.explore"), explore)
    : !shortcuts.length && !idle.some(Boolean) && primary(say("web.pick_card"), null);
  if (way) {
    const { action, cost } = way;
    const title =
      way === following(table)
        ? say("book.follow", { name: reading.hero(1 - me) })
        : say("book.go", {}, action.way);
    main = primary(
      twoLines(title, price(reading, cost)),
      carefully(cost, () => play(action)),
      cost.fatal,
    );
  }
  const isOutOfReach = picker.selected && picker.selected !== hero.at && !way && picker.selected !== view.top;
  return [
    isOutOfReach && h("p.coach", null, say("book.out_of_reach", { back: glyph("back") })),
    revivals.some(Boolean) &&
      h(
        ".answers.revivals",
        null,
        h("strong", null, say("book.revive", { name: reading.hero(1 - me) })),
        revivals,
      ),
    h(
      ".answers",
      null,
      shortcuts,
      idle,
      bag,
      way && explores && button(".way", say("royaumes.explore"), explore),
      main,
    ),
  ];
}

/** Gives the chapter up, or takes that back. @param {Room} room */
export function givingUp(room) {
  const { me, state, info } = room;
  if (!me || state.view?.game !== "royaumes" || state.result) return null;
  const goOn = () => {
    closeDialog();
    room.ask("give_up", { agree: false });
  };
  if (me.gives_up) return button("", say("royaumes.go_on"), goOn);
  const question = state.view.retries ? "royaumes.give_up" : "royaumes.give_up.last";
  const label = say(info.seats.some((seat) => seat.gives_up) ? "book.agree" : "book.give_up");
  return button("", label, () => confirm(question, "do.give_up", () => room.ask("give_up")));
}

/** @param {Table} table */
function warnings({ room, view }) {
  const voter = room.info.seats.find((seat) => seat.gives_up);
  const vote =
    voter &&
    say(voter === room.me ? "book.you_give_up" : "notice.gives_up", { name: named(voter.seat, voter.name) });
  const isDown = view.heroes.every((hero) => hero.seat !== room.seat || !hero.hearts);
  const warning = vote || (isDown && say("web.fallen"));
  const stalling = view.turns_left !== null && [
    counted("royaumes.turns_left", view.turns_left),
    " · ",
    say("royaumes.stalling"),
  ];
  return [
    warning && h(".warning.row", null, h("p.grow", null, warning), givingUp(room)),
    stalling && h("p.warning", null, stalling),
  ];
}

/** @param {Table} table */
export function controls(table) {
  const { room, prompt, isPresent, view } = table;
  const waiting = say(
    !isPresent ? "web.skip" : room.sending ? "web.sending" : room.state.paused ? "do.pause" : "web.wait",
  );
  const idle = h(".answers", null, primary(waiting, null));
  if (!isPresent) return idle;
  const warned = warnings(table);
  if (!prompt) return [warned, view.choosing ? options(table) : !warned[0] && idle];
  const draw = { move: moving, explore: moving, place: placing, choice: options }[prompt.kind] ?? answers;
  return [warned, draw(table, prompt)];
}
