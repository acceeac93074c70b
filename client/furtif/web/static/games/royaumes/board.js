// 4 Royaumes: its map, its questions and its choices, each with its cost beforehand.

import { h, joined } from "../../ui/dom.js";
import { calledOff, interruption } from "../../ui/endings.js";
import { button, Cast, closeDialog, confirm } from "../../ui/parts.js";
import { isScreen } from "../../net/session.js";
import { counted, pick, say } from "../../ui/texts.js";
import { fragments, showSheets, strip } from "./heroes.js";
import { map } from "./map.js";
import { Reading } from "./reading.js";
import { opening, page, told } from "./story.js";
import { learnt, tip, tipFor } from "./tips.js";

/** @typedef {import("../../net/room.js").Room} Room @typedef {import("../../ui/dom.js").Child} Child */
/** @typedef {{prompt: string, layout: number, selected?: string, page: (() => Child) | null, opened: boolean}} Mind */

/** @type {Record<string, string>} */
const ARROWS = { right: "→", down: "↓", up: "↑", exit: "↺", tunnel: "∩" };
/** @type {WeakMap<Room, Mind>} */
const minds = new WeakMap();

export const isScored = false;
export const hands = () => null;

/** @param {Room} room */
const readingOf = (room) => new Reading(/** @type {P.RoyaumesView} */ (room.state.view));

/** What the player is looking at. It is dropped with each new prompt of theirs. @param {Room} room */
function mindOf(room) {
  const mind = minds.get(room) ?? { prompt: "", layout: 0, page: null, opened: false };
  minds.set(room, mind);
  const reading = readingOf(room);
  if (room.prompt && room.promptKey !== mind.prompt) Object.assign(mind, { prompt: room.promptKey, layout: 0, selected: undefined });
  if (mind.selected && !reading.tiles[mind.selected]) mind.selected = undefined;
  if (!mind.opened && reading.view.turn === 1 && reading.view.tiles.length === 1) mind.page ??= () => opening(reading);
  mind.opened = true;
  return mind;
}

/** The cheapest legal way to each card. @param {P.Prompt | null} prompt */
function routes(prompt) {
  /** @type {Record<string, {action: P.Go, cost: P.Cost}>} */
  const found = {};
  prompt?.legal.forEach((action, index) => {
    const cost = prompt.costs?.[index];
    if (action.type === "go" && cost && cost.most < (found[action.to]?.cost.most ?? Infinity)) found[action.to] = { action, cost };
  });
  return found;
}

/** Where the revealed cards would lie. @param {Reading} reading @param {P.Action | undefined} action @returns {Record<string, [number, number]>} */
function layout({ view, tiles }, action) {
  if (action?.type !== "place") return {};
  const here = tiles[view.heroes[view.active ?? 0].at];
  const [x, y] = [here.x ?? 0, here.y ?? 0];
  /** @type {[number, number][]} */
  const spots = [[x + 1, y], [x, y + 1]];
  const free = (action.side === "down" ? spots.reverse() : spots).filter((spot) => !view.tiles.some((tile) => tile.x === spot[0] && tile.y === spot[1]));
  const cards = [action.card, ...view.revealed.filter((card) => card !== action.card)];
  return Object.fromEntries(cards.slice(0, free.length).map((card, index) => [card, free[index]]));
}

/** @param {Room} room @param {Reading} reading */
function standingAt(room, { view }) {
  return (view.heroes[view.active ?? -1] ?? view.heroes.find((hero) => hero.seat === room.seat) ?? view.heroes[0]).at;
}

/** @param {Room} room @param {P.Event[]} events @param {boolean} isPast Whether the player has moved on from them. */
export function narrate(room, events = room.state.events, isPast = false) {
  const [reading, mind, cast] = [readingOf(room), mindOf(room), new Cast(room)];
  const line = (/** @type {P.Event} */ event) => interruption(cast, event) ?? told(reading, event);
  const lines = events.filter(line).map((event) => () => line(event));
  if (isPast) return lines;
  if (page(reading, events).length) mind.page = () => page(reading, events);
  else if (events.some((event) => event.type === "chapter")) mind.page = () => opening(reading);
  else if (events.some((event) => event.type === "timeout" && event.seat === room.seat)) mind.page = null;
  else if (isScreen && events.some((event) => event.type === "went")) mind.page = null;
  if (events.some((event) => event.type === "went")) room.pointed = null;
  return lines;
}

/** @param {Room} room */
export function facts(room) {
  const { view } = readingOf(room);
  return [[pick(view.kingdom.name), " ", fragments(view.fragments)], say("rest.deck", { count: view.deck }), counted("royaumes.retries", view.retries)];
}

/** @param {Room} room */
export const verdict = (room) => calledOff(room.state.result) || say(room.state.result?.winners.length ? "royaumes.won" : "royaumes.lost");

/** @param {Room} room @param {Reading} reading @param {string} id @param {Child} [where] */
function cardPanel(room, reading, id, where) {
  const tile = reading.tiles[id];
  const canPoint = room.me && room.info.seats.filter((seat) => !seat.bot).length > 1 && tile.x !== null;
  return h(
    "article.leaf",
    { key: id },
    h(`.emblem.${reading.view.kingdom.id}`, { "aria-hidden": true }, tile.card.emblem || reading.rank(tile)),
    h(".grow", null, h("h3", null, where, pick(tile.card.title)), !where && id !== "ace" && h("p.tale", null, pick(tile.card.text)), reading.rules(tile)),
    canPoint && button(".point", [h("span", { "aria-hidden": true }, "☛"), h("span.unseen", null, say("web.point"))], () => room.ask("point", { at: id })),
  );
}

/** @param {Room} room @param {Child} bubbles */
export function stage(room, bubbles) {
  const [reading, mind, prompt] = [readingOf(room), mindOf(room), room.prompt];
  const { view } = reading;
  const ghosts = layout(reading, prompt?.legal[mind.layout]);
  const laid = view.tiles.flatMap((tile) => (tile.x === null || tile.y === null ? [] : [[tile.id, [tile.x, tile.y]]]));
  const spots = { ...Object.fromEntries(laid), ...ghosts };
  const here = standingAt(room, reading);
  const scene = {
    spots,
    ghosts: Object.keys(ghosts),
    costs: Object.fromEntries(Object.entries(routes(prompt)).map(([card, { cost }]) => [card, cost])),
    selected: mind.selected,
    pointed: room.pointed,
    focus: [room.pointed?.at, mind.selected].find((card) => card && card in spots && !(card in ghosts)) ?? here,
    select: (/** @type {string} */ card) => (mind.selected = mind.selected === card ? undefined : card),
  };
  /** @param {string} card */
  const side = (card) => (!prompt ? " " : card in ghosts ? `${ghosts[card][1] === spots[here][1] ? "→" : "↓"} ` : [say("royaumes.way.deck"), " "]);
  const cards = !mind.selected && view.revealed.length ? view.revealed.map((card) => cardPanel(room, reading, card, side(card))) : cardPanel(room, reading, mind.selected ?? view.resolving ?? here);
  const closable = !isScreen && (!room.me || room.state.result || (prompt && prompt.ms_left !== null));
  const story = !room.isReplay && mind.page && h("article.page", { tabindex: 0 }, mind.page(), closable && button("", say("do.close"), () => (mind.page = null)));
  return [strip(room, reading), bubbles, h(".scene", null, story || map(reading, scene)), !story && h(".leaves", { tabindex: 0 }, cards)];
}

/** @param {Room} room @param {P.Prompt} prompt */
export function question(room, prompt) {
  const reading = readingOf(room);
  const key = prompt.kind === "move" && prompt.legal[0].type === "explore" ? "turn" : prompt.kind;
  const plans = reading.view.heroes.map(
    ({ plan }, hero) => plan && say("royaumes.plan", { name: reading.hero(hero), card: plan.type === "go" && pick(reading.tiles[plan.to].card.title) }, plan.type),
  );
  return joined([say(`royaumes.ask.${key}`, { name: reading.hero(prompt.hero ?? 0) }), ...plans], " ");
}

/** The label of an action that has a button of its own. @param {Reading} reading @param {P.Action} action @param {P.Cost | null | undefined} cost @returns {Child} */
function labelOf(reading, action, cost) {
  const me = reading.view.active ?? 0;
  if (action.type === "split" && cost) {
    const shares = [[me, cost.most], [1 - me, cost.ally]].map(([hero, lost]) => h("span.share", null, reading.hero(hero), ` −${lost}♥`));
    return h("span", null, joined([...(me ? shares.reverse() : shares), cost.fatal && say("royaumes.cost.fatal")], " · "));
  }
  if (action.type === "award") return reading.hero(action.hero);
  if (action.type === "revive") return h("span", null, say("royaumes.do.revive", { count: action.hearts, name: reading.hero(1 - me) }));
  if (action.type === "bonus") return h("span", null, reading.gear(action.bonus), h("span.detail", null, reading.powers(reading.view.gear[action.bonus])));
  return (action.type === "wait" || action.type === "skip") && say(`royaumes.do.${action.type}`);
}

/** @param {Room} room */
export function controls(room) {
  const [reading, mind, prompt] = [readingOf(room), mindOf(room), room.prompt];
  /** Always there, so that it keeps the focus from one prompt to the next. @param {Child} label @param {(() => unknown) | null} press @param {boolean} [danger] */
  const primary = (label, press, danger) => button(".primary.confirm.grow", label, press, { is: { danger } });
  if (!room.me) return null;
  // With a clock running, a page of story must not stand between a player and their move.
  if (mind.page && !(prompt && prompt.ms_left !== null)) return h(".row", null, primary(say("web.continue"), () => (mind.page = null)));
  if (!prompt) {
    const fallen = reading.view.heroes.every((hero) => hero.seat !== room.seat || !hero.hearts);
    return [fallen && [h("p.warning", null, say("web.fallen")), extras(room)], h(".row", null, primary(say(room.sending ? "web.sending" : room.state.paused ? "do.pause" : "web.wait"), null))];
  }
  const { view } = reading;
  const lesson = tipFor(view, prompt);
  /** @param {P.Action} action @param {P.Cost | null} [cost] */
  const playing = (action, cost) => {
    const play = () => ((mind.page = null), learnt(lesson), room.act(prompt, action));
    return cost?.fatal ? () => confirm("royaumes.warning", "royaumes.anyway", play) : play;
  };
  const ways = routes(prompt);
  const moves = Object.values(ways).filter(({ action }) => action.way !== "tunnel").map(({ action, cost }) => {
    const exit = action.way === "exit";
    const label = h("span", null, ARROWS[action.way], exit && [" ", say("web.back_to", { card: action.to })], h("span.place", null, exit ? " · " : " ", pick(reading.tiles[action.to].card.title)), h("span.detail", null, reading.price(cost, exit)));
    return button(".way", label, () => (mind.selected = action.to), { key: action.to, is: { step: !exit }, "aria-pressed": mind.selected === action.to });
  });
  const others = prompt.legal.map((action, index) => {
    const label = labelOf(reading, action, prompt.costs?.[index]);
    return label && button(".way.direct", label, playing(action, prompt.costs?.[index]));
  });
  const trades = prompt.legal.some((action) => action.type === "give" || action.type === "take");
  const [first, chosen] = [prompt.legal[0], ways[mind.selected ?? ""]];
  const main =
    first.type === "place"
      ? [button(".swap", say("web.swap"), () => (mind.layout = (mind.layout + 1) % prompt.legal.length), { repeats: true }), primary(say("web.lay"), playing(prompt.legal[mind.layout]))]
      : chosen
        ? [first.type === "explore" && button(".swap", say("royaumes.explore"), playing(first)), primary(joined([say("web.go"), priceIfAny(reading, chosen.cost)], " · "), playing(chosen.action, chosen.cost), chosen.cost.fatal)]
        : first.type === "explore"
          ? primary(say("royaumes.explore"), playing(first))
          : prompt.kind === "move" && primary(say("web.pick_card"), null);
  return [
    tip(lesson),
    view.turns_left !== null && h("p.warning", null, counted("royaumes.turns_left", view.turns_left), " · ", say("royaumes.stalling")),
    h(".ways", null, moves, others, trades && button(".way", say("web.trade"), () => showSheets(room))),
    h(".row", null, main),
  ];
}

/** @param {Reading} reading @param {P.Cost} cost */
const priceIfAny = (reading, cost) => (cost.most || cost.blocked ? reading.price(cost) : null);

/** For the room's dialog. @param {Room} room */
export function extras(room) {
  const { me, state } = room;
  if (!me || state.view?.game !== "royaumes" || state.result) return null;
  const question = state.view.retries ? "royaumes.give_up" : "royaumes.give_up.last";
  if (me.gives_up) return button("", say("royaumes.go_on"), () => (closeDialog(), room.ask("give_up", { agree: false })));
  return button("", say("do.give_up"), () => confirm(question, "do.give_up", () => room.ask("give_up")));
}
