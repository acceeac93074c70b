// REST: its table, its questions and its hand.

import { h, redraw } from "../dom.js";
import { interruptedVerdict, noteInterruptions } from "../endings.js";
import { button, Cast, pawn } from "../parts.js";
import { listed, plural, say } from "../texts.js";
import { card, written } from "./cards.js";
import { Picker } from "./picker.js";
import { story } from "./story.js";
import { middle, players, track } from "./track.js";

/** @typedef {import("../room.js").Room} Room */

/** @type {WeakMap<Room, {key: string, picker: Picker}>} */
const pickers = new WeakMap();
/** @type {WeakMap<Room, P.Crossed[]>} Of the last reveal. */
const crossings = new WeakMap();

export const isScored = true;
export const extras = () => null;

/** @param {Room} room */
const viewOf = (room) => /** @type {P.RestView} */ (room.state.view);

/** It lasts as long as its prompt, whatever the others do meanwhile. @param {Room} room */
function pickerOf(room) {
  const { prompt } = room;
  if (prompt && pickers.get(room)?.key !== room.promptKey) pickers.set(room, { key: room.promptKey, picker: new Picker(prompt) });
  return prompt ? pickers.get(room)?.picker : undefined;
}

/** @param {Picker | undefined} picker */
const previewOf = (picker) => picker?.prompt.previews?.find((each) => picker.picked.includes(each.card));

/** @param {Room} room @param {P.Event[]} events */
export function narrate(room, events = room.state.events) {
  if (events.some((event) => event.type === "moved" || event.type === "dealt")) crossings.set(room, events.filter((event) => event.type === "crossed"));
  noteInterruptions(room, events);
  return story(new Cast(room), events);
}

/** @param {Room} room */
export function facts(room) {
  const { turn, showdown_in: count, phase } = viewOf(room);
  const showdown = count !== null && phase !== "over" && h("span", { is: { harm: count <= 3 } }, say(count ? "rest.showdown_in" : "rest.showdown", { count }));
  return [say("rest.turn", { turn }), showdown];
}

/** @param {Room} room */
export function stage(room) {
  const [view, cast] = [viewOf(room), new Cast(room)];
  return h(".felt", null, players(room, view, cast), track(view, cast, previewOf(pickerOf(room)), crossings.get(room) ?? []), middle(view, cast));
}

/** @param {Room} room */
export const verdict = (room) => interruptedVerdict(room) || room.state.result?.winners.map((seat) => new Cast(room).does("room.won", seat));

/** @param {Room} room @param {P.Prompt} prompt */
export function question(room, prompt) {
  const { battle, showdown_in } = viewOf(room);
  const wait = room.clock.startsIn;
  if (prompt.race) return wait ? say("rest.ask.countdown", { count: h("span.count", { key: Math.ceil(wait) }, Math.ceil(wait)) }) : h("span.go", null, say("rest.ask.go"));
  const [toBeat, first] = [battle?.to_beat ?? [], prompt.legal[0].type];
  let key = prompt.kind === "move" && showdown_in === 0 ? "showdown" : prompt.kind;
  if (battle && first !== "strike") key = first === "block" ? "block" : toBeat.length ? "yield" : "empty";
  return say(`rest.ask.${key}`, { cards: written(toBeat), count: toBeat.length }, plural(toBeat.length));
}

/** @param {Picker | undefined} picker */
function hint(picker) {
  const preview = previewOf(picker);
  if (preview) {
    const { square, momentum, ki, stealthy } = preview;
    return [say("rest.hint.move", { square, momentum, ki }), stealthy && h("strong.tag", null, say("rest.hint.stealthy"))];
  }
  if (picker?.prompt.kind === "dodge") return say("rest.hint.dodge");
  return picker?.legal[0].type === "strike" && say("web.strength");
}

/** @param {Room} room @param {Picker} picker */
async function askForAHint(room, picker) {
  picker.hint = (await room.ask("hint", { prompt: picker.prompt.id }, ["stale_prompt"]))?.action;
  redraw();
}

/** @param {P.Action} action @param {Cast} cast */
function advice(action, cast) {
  const cards = written("cards" in action ? action.cards : "card" in action ? [action.card] : []);
  const dodged = action.type === "dodge" && action.seats.map((seat) => cast.name(seat));
  const what = !dodged ? say(`rest.do.${action.type}`, { cards }) : dodged.length ? [say("rest.do.dodge"), " ", listed(dodged)] : say("rest.do.fight");
  return say("rest.advice", { action: what });
}

/** @param {Room} room */
export function controls(room) {
  const [view, picker, cast] = [viewOf(room), pickerOf(room), new Cast(room)];
  if (view.seat === null) return null;
  if (!view.players[view.seat].position) return h("p.muted", null, say("web.out"));
  const dodging = picker?.prompt.kind === "dodge";
  const choosing = dodging ? undefined : picker;
  const { sending } = room;
  const sent = !sending ? [] : "cards" in sending ? sending.cards : "card" in sending ? [sending.card] : [];
  const hand = view.hand.map((each) => {
    const usable = choosing?.usable.has(each);
    const raised = choosing ? choosing.picked.includes(each) : [...view.chosen, ...sent].includes(each);
    const props = { key: each, "aria-pressed": raised, "data-card": each, is: { useless: choosing && !usable, advised: usable && choosing?.prompt.advice } };
    return button(".held-card", card(each), usable && (() => choosing?.toggle(each)), props);
  });
  const threats = dodging ? [...picker.usable].map(Number).sort() : [];
  const toggles = threats.map((seat) =>
    button(".threat", [pawn(seat, cast.names[seat]), cast.name(seat)], () => picker?.toggle(seat), { "aria-pressed": picker?.picked.includes(seat) }),
  );
  const { action, refusal, prompt } = picker ?? {};
  const cards = written(view.hand.filter((each) => picker?.picked.includes(each)));
  const label = action ? say(`rest.do.${action.type}`, { cards }) : say(dodging ? "web.pick_whom" : picker ? "web.pick_card" : sending ? "web.sending" : room.state.paused ? "do.pause" : view.chosen.length ? "web.committed" : "web.wait");
  const onlyYield = refusal && !picker?.usable.size;
  const refuse = refusal && prompt && (() => room.act(prompt, refusal));
  return [
    picker?.hint && h("p.coach", { role: "status" }, advice(picker.hint, cast)),
    prompt?.advice && h("p.coach", null, say(`lesson.${prompt.advice.step}`)),
    h(".hand", { role: "group", "aria-labelledby": "situation", is: { many: hand.length > 7 }, vars: { across: Math.max(6, hand.length) } }, hand),
    dodging && h(".row.threats", null, toggles),
    h("p.hint", null, hint(picker)),
    h(
      ".row",
      null,
      room.isPractice && !room.info.options.lesson && button(".advise", say("do.hint"), picker && (() => askForAHint(room, picker))),
      refuse && button(".refuse", say(dodging ? "rest.do.fight" : "rest.do.yield"), refuse, { is: { grow: onlyYield, danger: onlyYield } }),
      !onlyYield && button(".primary.confirm.grow", label, action && prompt && (() => room.act(prompt, action)), { is: { early: prompt?.race && room.clock.startsIn } }),
    ),
  ];
}

/** In a replay: every hand, or that of the seat whose eyes it is seen through. @param {Room} room @param {P.Frame} frame */
export function hands(room, frame) {
  const cast = new Cast(room);
  const known = /** @type {P.RestView[]} */ (frame.private.length ? frame.private : [frame.view]);
  const many = known.length > 2;
  const rows = known.map(({ seat, hand, chosen }) => {
    const cards = hand.map((each) => h("span", { key: each, is: { chosen: chosen.includes(each) } }, many ? written([each]) : card(each)));
    return h("li", { key: seat }, cast.name(seat ?? 0), h(".fan", null, cards));
  });
  return h("ul.open-hands", { is: { many } }, rows);
}
