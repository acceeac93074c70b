// REST, as the game's screen sees it.

import { h } from "../../ui/dom.js";
import { interruptedVerdict, noteInterruptions } from "../../ui/endings.js";
import { Cast } from "../../ui/parts.js";
import { play } from "../../ui/sounds.js";
import { counted, plural, say } from "../../ui/texts.js";
import { caption } from "./caption.js";
import { RANKS, rankOf, written } from "./cards.js";
import { chart } from "./chart.js";
import * as hand from "./hand.js";
import { outlookInWords, outlookOf } from "./outlook.js";
import { Picker } from "./picker.js";
import { plates } from "./plates.js";
import { rooftops } from "./rooftops.js";
import { story } from "./story.js";

export { head as portrait } from "./art.js";
export { director } from "./director.js";

/** @typedef {import("../../net/room.js").Room} Room */
/**
 * All that is drawn. While a scene plays, `picture` is behind `view`, and `isPresent` is false.
 * @typedef {{
 *   room: Room, view: P.RestView, cast: Cast, picture: import("./picture.js").Picture, isPresent: boolean,
 *   picker: Picker | undefined, outlook: import("./outlook.js").Outlook | undefined, falseStart: boolean,
 * }} Table
 */

/** In quiet turns. Until then a player has no use for the count. */
const SHOWDOWN_IS_NEAR = 3;

/** @type {WeakMap<Room, {key: string, picker: Picker}>} That of the latest prompt. It lasts whatever the others do meanwhile. */
const pickers = new WeakMap();

/** @type {WeakSet<Element>} */
const sounded = new WeakSet();

/** Plays when an element is first drawn. @param {"tick" | "go"} sound */
const sounding = (sound) => (/** @type {Element} */ element) => {
  if (!sounded.has(element)) play(sound);
  sounded.add(element);
};

export const isScored = true;
export const extras = () => null;

/** @param {Room} room @returns {Table} */
function tableOf(room) {
  const view = /** @type {P.RestView} */ (room.state.view);
  const isPresent = !room.stage?.isPlaying;
  const prompt = isPresent ? room.prompt : null;
  if (prompt && pickers.get(room)?.key !== room.promptKey) {
    pickers.set(room, { key: room.promptKey, picker: new Picker(prompt) });
  }
  const picker = prompt ? pickers.get(room)?.picker : undefined;
  const preview = prompt?.previews?.find((each) => picker?.picked.includes(each.card));
  const outlook = preview && outlookOf(view, preview);
  const falseStart = Boolean(pickers.get(room)?.picker.falseStart) && !room.state.result;
  return {
    room,
    view,
    cast: new Cast(room),
    picture: room.stage?.picture(view),
    isPresent,
    picker,
    outlook,
    falseStart,
  };
}

/** @param {Room} room @param {P.Event[]} events */
export function narrate(room, events = room.state.events) {
  noteInterruptions(room, events);
  return story(new Cast(room), events);
}

/** @param {Room} room */
export function facts(room) {
  const { picture, isPresent } = tableOf(room);
  const { turn, showdownIn: count } = picture;
  const showdown =
    count !== null &&
    count <= SHOWDOWN_IS_NEAR &&
    !(isPresent && room.state.result) &&
    h("span.harm", null, say(count ? "rest.showdown_in" : "rest.showdown", { count }));
  return [say("rest.turn", { turn }), showdown];
}

/** @param {Room} room @param {import("../../ui/dom.js").Child} bubbles */
export function stage(room, bubbles) {
  const table = tableOf(room);
  const isOver = table.isPresent && room.state.result;
  return h(
    ".night",
    { is: { over: isOver } },
    h(".sky", null, plates(table), bubbles, rooftops(table)),
    caption(table),
    isOver && chart(table),
  );
}

/** @param {Room} room */
export function verdict(room) {
  return (
    interruptedVerdict(room) ||
    room.state.result?.winners.map((seat) => new Cast(room).does("room.won", seat))
  );
}

/** @param {Room} room @param {P.Prompt} prompt */
export function question(room, prompt) {
  const { battle, showdown_in } = /** @type {P.RestView} */ (room.state.view);
  const wait = Math.ceil(room.clock.startsIn);
  if (prompt.race && !wait) return h("span.go", { after: sounding("go") }, say("rest.ask.go"));
  if (prompt.race)
    return say("rest.ask.countdown", {
      count: h("span.count", { key: wait, after: sounding("tick") }, wait),
    });
  const [toBeat, first] = [battle?.to_beat ?? [], prompt.legal[0].type];
  let key = prompt.kind === "move" && showdown_in === 0 ? "showdown" : prompt.kind;
  if (battle && first !== "strike") key = first === "block" ? "block" : toBeat.length ? "yield" : "empty";
  return say(`rest.ask.${key}`, { cards: written(toBeat), count: toBeat.length }, plural(toBeat.length));
}

/** Under the question: what helps to answer it. @param {Room} room */
export function help(room) {
  const table = tableOf(room);
  const { picker, outlook, view, cast } = table;
  if (!picker) return null;
  const { prompt, hint } = picker;
  if (prompt.advice) return h("p.coach.instead", null, say(`lesson.${prompt.advice.step}`));
  const advice = hint && hand.adviceOf(table, hint);
  if (outlook)
    return h("p.help.instead", null, advice && [advice, ". "], outlookInWords(view, outlook, cast));
  if (advice) return h("p.help", null, advice);
  if (prompt.kind === "dodge") return h("p.help", null, say("rest.hint.dodge"));
  if (prompt.kind === "move" && view.showdown_in && view.showdown_in <= SHOWDOWN_IS_NEAR)
    return h("p.help", null, counted("rest.hint.showdown", view.showdown_in));
  if (prompt.kind === "move")
    return h("p.help", null, say("rest.hint.tap"), h("span.keys", null, " ", say("rest.hint.keys")));
  return prompt.legal[0].type === "strike" && !prompt.race && h("p.help", null, say("web.strength"));
}

/** @param {Room} room */
export const controls = (room) => hand.controls(tableOf(room));

/** @param {Room} room @param {P.Frame} frame */
export const hands = (room, frame) => hand.openHands(tableOf(room), frame);

/** A rank's key picks it, and again for its next card or set. Returns whether it did. @param {Room} room @param {string} key */
export function press(room, key) {
  const typed = { 0: "T", 1: "A" }[key] ?? key.toUpperCase();
  const rank = [...RANKS].find((each) => rankOf(each) === typed) ?? typed;
  return Boolean(tableOf(room).picker?.cycle(rank));
}
