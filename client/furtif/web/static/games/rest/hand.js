// The player's hand, and the buttons that play it.

import { speak } from "../../ui/alerts.js";
import { h, redraw } from "../../ui/dom.js";
import { button, iconButton } from "../../ui/parts.js";
import { listed, say } from "../../ui/texts.js";
import { head } from "./art.js";
import { card, tile, written } from "./cards.js";
import { itemsOf } from "./picker.js";
import { isOut, LIVES } from "./picture.js";

/** @typedef {import("./board.js").Table} Table @typedef {import("./picker.js").Picker} Picker */

const MOST_IN_ONE_ROW = 8;
const MOST_TILES_A_ROW = 9;

/** @param {Table} table @param {boolean} isCramped Whether the dock needs the height for something else. */
function hand({ room, picture, view, picker, isPresent }, isCramped) {
  const choosing = picker?.prompt.kind === "dodge" ? undefined : picker;
  const { length } = picture.hand;
  const rows =
    length <= MOST_IN_ONE_ROW ? 1 : Math.max(isCramped ? 1 : 2, Math.ceil(length / MOST_TILES_A_ROW));
  const isTiled = rows > 1 || isCramped;
  const cards = picture.hand.map((each) => {
    const usable = choosing?.usable.has(each);
    const raised = choosing
      ? choosing.picked.includes(each)
      : isPresent && [...view.chosen, ...itemsOf(room.sending)].includes(each);
    const is = { useless: choosing && !usable, advised: usable && choosing?.prompt.advice };
    const props = { key: each, "aria-pressed": raised, "data-card": each, is };
    return button(
      ".held-card",
      isTiled ? tile(each) : card(each),
      usable && (() => choosing?.toggle(each)),
      props,
    );
  });
  const vars = { across: Math.max(1, Math.ceil(length / rows)), rows };
  return h(".hand", { role: "group", "aria-labelledby": "situation", is: { tiled: isTiled }, vars }, cards);
}

/** @param {Table} table @param {Picker} picker */
function threats({ cast }, picker) {
  const toggles = [...picker.usable]
    .map(Number)
    .sort()
    .map((seat) =>
      button(".threat", [head(seat), cast.name(seat)], () => picker.toggle(seat), {
        "aria-pressed": picker.picked.includes(seat),
      }),
    );
  return h(".row.threats", null, toggles);
}

/** An action, as its button says it. @param {Table} table @param {P.Action} action */
function labelOf({ cast, view }, action) {
  if (action.type === "yield")
    return say("rest.do.yield", {}, view.players[view.seat ?? 0].wounds === LIVES - 1 ? "out" : "wound");
  if (action.type !== "dodge")
    return say(`rest.do.${action.type}`, {
      cards: written("cards" in action ? action.cards : "card" in action ? [action.card] : []),
    });
  if (!action.seats.length) return say("rest.do.fight");
  return say(
    "rest.do.dodge",
    { count: action.seats.length, name: listed(action.seats.map((seat) => cast.names[seat])) },
    action.seats.length > 1 ? "several" : "one_seat",
  );
}

/** @param {Table} table @param {P.Action} hint */
export const adviceOf = (table, hint) => say("rest.advice", { action: labelOf(table, hint) });

/** @param {Table} table @param {Picker} picker */
async function askForAHint(table, picker) {
  const hint = (await table.room.ask("hint", { prompt: picker.prompt.id }, ["stale_prompt"]))?.action;
  if (!hint) return;
  picker.follow(hint);
  speak(adviceOf(table, hint));
  redraw();
}

/** @param {Table} table @param {Picker} picker */
function choices(table, picker) {
  const { room } = table;
  const { action, refusal, prompt } = picker;
  const isEarly = Boolean(prompt.race && room.clock.startsIn);
  /** @param {P.Action} chosen */
  const play = (chosen) => () => {
    picker.falseStart = isEarly;
    room.act(prompt, chosen);
  };
  /** @param {P.Action} each */
  const words = (each) => h("span", null, labelOf(table, each));
  if (refusal && !picker.usable.size) return button(".refuse.danger.grow", words(refusal), play(refusal));
  const label = action
    ? words(action)
    : say(prompt.kind === "dodge" ? "web.pick_whom" : refusal ? "web.pick_king" : "web.pick_card");
  const hint = () => askForAHint(table, picker);
  const isHinted = room.isPractice && !room.info.options.lesson;
  return [
    isHinted && (refusal ? iconButton("bulb", "do.hint", hint) : button("", say("do.hint"), hint)),
    refusal && button(".refuse", words(refusal), play(refusal)),
    button(".primary.confirm.grow", label, action && play(action), { is: { early: isEarly } }),
  ];
}

/** The main button stays, disabled, so that it keeps the focus and a second tap on it does nothing. @param {Table} table */
function waiting({ room, view, isPresent }) {
  const mayTakeBack = isPresent && room.state.can_take_back;
  const reasons = {
    "web.skip": !isPresent,
    "web.sending": room.sending,
    "do.pause": room.state.paused,
    "web.committed": view.chosen.length,
  };
  const key = Object.entries(reasons).find(([, holds]) => holds)?.[0] ?? "web.wait";
  return [
    mayTakeBack && button(".take-back", say("do.take_back"), () => room.ask("take_back")),
    button(".primary.confirm.grow", say(key), null),
  ];
}

/** @param {Table} table */
export function controls(table) {
  const { cast, picture, picker } = table;
  if (cast.me === null) return null;
  if (isOut(picture.players[cast.me])) return h("p.muted", null, say("web.out"));
  const hasThreats = picker?.prompt.kind === "dodge" && picker.usable.size > 1;
  return [
    hand(table, hasThreats),
    hasThreats && threats(table, picker),
    h(".row.choices", null, picker ? choices(table, picker) : waiting(table)),
  ];
}

/** In a replay: every hand, or that of the seat whose eyes it is seen through. @param {Table} table @param {P.Frame} frame */
export function openHands({ cast }, frame) {
  const known = /** @type {P.RestView[]} */ (frame.private.length ? frame.private : [frame.view]);
  const rows = known.map(({ seat, hand, chosen }) => {
    const cards = hand.map((each) =>
      h("span", { key: each, is: { chosen: chosen.includes(each) } }, written([each])),
    );
    return h("li", { key: seat }, cast.name(seat ?? 0), h(".fan", null, cards));
  });
  return h("ul.open-hands", null, rows);
}
