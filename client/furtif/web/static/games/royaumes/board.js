// 4 Royaumes, as the game's screen sees it.

import { isScreen } from "../../net/session.js";
import { h } from "../../ui/dom.js";
import { calledOff, interruption } from "../../ui/endings.js";
import { button, Cast } from "../../ui/parts.js";
import { counted, pick, say } from "../../ui/texts.js";
import { effectList } from "./cards.js";
import * as dock from "./controls.js";
import { fragments, strip } from "./heroes.js";
import { map } from "./map.js";
import { offers } from "./offers.js";
import { chapterPages, otherVisit, pickedCard, reachedCard } from "./pages.js";
import { Picker, waysOf } from "./picker.js";
import { Reading } from "./reading.js";
import { told } from "./story.js";
import { learnt, tip, tipFor } from "./tips.js";

export { givingUp as extras } from "./controls.js";
export { director } from "./director.js";

/** @typedef {import("../../net/room.js").Room} Room @typedef {import("../../ui/dom.js").Child} Child */
/**
 * All that is drawn. While a scene plays, `view` is behind the room's, and `prompt` is null.
 * `present` reads the room's own view while it is of the same chapter. `hero` is the one whom the map follows.
 * @typedef {{
 *   room: Room, picture: import("./director.js").Picture, view: P.RoyaumesView, reading: Reading,
 *   present: Reading, isPresent: boolean, hero: P.HeroView, prompt: P.Prompt | null, picker: Picker,
 *   ways: ReturnType<typeof waysOf>, lesson: string | undefined, learn(): void, play(action: P.Action): void,
 * }} Table
 */

export const isScored = false;
export const hands = () => null;

/** @param {Room} room */
const viewOf = (room) => /** @type {P.RoyaumesView} */ (room.state.view);

/** @param {Room} room @returns {Table} */
function tableOf(room) {
  const [now, picker, isPresent] = [viewOf(room), Picker.of(room), !room.stage?.isPlaying];
  const picture = room.stage?.picture(now);
  const { view } = picture;
  const [reading, prompt] = [new Reading(view), isPresent ? room.prompt : null];
  const isSameChapter = view.fragments === now.fragments && view.retries === now.retries;
  const own = view.heroes.filter((/** @type {P.HeroView} */ hero) => hero.seat === room.seat && hero.hearts);
  const hero = (own.length === 1 && own[0]) || view.heroes[view.active ?? view.first];
  const lesson = prompt ? tipFor(view, prompt) : undefined;
  const learn = () => void learnt(lesson);
  /** @param {P.Action} action */
  const play = (action) => {
    learn();
    picker.selected = null;
    picker.turnPage(Number.POSITIVE_INFINITY);
    if (prompt) room.act(prompt, action);
  };
  if (picker.selected && !reading.tiles[picker.selected]) picker.selected = null;
  const present = isSameChapter ? new Reading(now) : reading;
  return {
    room,
    picture,
    view,
    reading,
    present,
    isPresent,
    hero,
    prompt,
    picker,
    ways: waysOf(prompt),
    lesson,
    learn,
    play,
  };
}

/** Finishes what one tap began. @param {Room} room */
export function takeState(room) {
  Picker.of(room).goOn();
  if (room.state.events.some((event) => event.type === "went")) room.pointed = null;
}

/** @param {Room} room @param {P.Event[]} events */
export function narrate(room, events = room.state.events) {
  const [reading, cast] = [new Reading(viewOf(room)), new Cast(room)];
  const line = (/** @type {P.Event} */ event) => interruption(cast, event) ?? told(reading, event);
  return events.filter(line).map((event) => () => line(event));
}

/** @param {Room} room */
export function facts(room) {
  const { view } = tableOf(room);
  return [[pick(view.kingdom.name), " ", fragments(view)], counted("royaumes.retries", view.retries)];
}

/** @param {Room} room */
export const verdict = (room) =>
  calledOff(room.state.result) || say(room.state.result?.winners.length ? "royaumes.won" : "royaumes.lost");

/**
 * The page between two chapters that is open, and whether it can be turned. The last page of a game stays.
 * Where nobody turns pages, they are all shown at once, until the heroes explore.
 * @param {Table} table
 */
function openPage(table) {
  const { room, picture, picker, view, isPresent } = table;
  const pages = chapterPages(table);
  const isOver = Boolean(room.state.result);
  if (isScreen || room.isReplay || !room.me) {
    const isRead = isPresent && !isOver && view.tiles.length > 1;
    return pages.length && !isRead ? { content: pages, number: 0, turns: false } : null;
  }
  const number = Math.min(picker.pagesRead(picture), pages.length - Number(isOver));
  const turns = isPresent && !(isOver && number === pages.length - 1);
  return pages[number] ? { content: [pages[number]], number, turns } : null;
}

/** With a clock running, a page of story must not stand between a player and their move. @param {Table} table */
const isDockFree = ({ prompt }) => (prompt?.ms_left ?? null) === null;

/** The verdict and the rematch wait for the last page. @param {Room} room */
export const isTellingTheEnd = (room) => Boolean(room.state.result && openPage(tableOf(room))?.turns);

/** What a house bot says that it means to do. @param {Table} table */
function intent({ room, view, reading, isPresent }) {
  const said = isPresent && room.state.intent;
  const speaker = said ? view.heroes.findIndex((hero) => hero.seat === said.seat && hero.hearts) : -1;
  if (!said || speaker < 0 || said.what === "follow" || room.state.result) return null;
  // The question already names the card that a partner has chosen.
  const { plan, at } = view.heroes[speaker];
  if (room.prompt && plan?.type === "go" && plan.to === said.at) return null;
  // What it said on an earlier turn is no news while it stands by, and the player leads.
  if (room.prompt && !plan && view.heroes.every((hero) => hero.at === at)) return null;
  const card = pick(reading.tiles[said.at ?? ""]?.card.title);
  return h(
    `p.intent.seat${speaker}`,
    null,
    h("span.unseen", null, reading.hero(speaker), " "),
    say(`royaumes.intent.${said.what}`, { card }, card && "at"),
  );
}

/** A card that was reached stays until the reader moves on, whatever a partner reveals meanwhile. @param {Table} table */
function reader(table) {
  const { room, view, reading, picker, prompt, isPresent } = table;
  if (isPresent && picker.selected) return pickedCard(table, reading.tiles[picker.selected]);
  const isOwn = view.heroes[view.active ?? 0].seat === room.seat;
  const isWatching = isScreen || room.isReplay || !room.me;
  return isPresent && view.revealed.length && (prompt || isOwn || isWatching)
    ? offers(table)
    : reachedCard(table);
}

/** @param {Room} room @param {Child} bubbles */
export function stage(room, bubbles) {
  const table = tableOf(room);
  const { view, picture, picker, reading } = table;
  const page = openPage(table);
  if (page) {
    const turn =
      page.turns &&
      !isDockFree(table) &&
      button(".primary.turns-page", say("web.continue"), () => picker.turnPage());
    const spreads = page.content.map((each) => h("section", null, each));
    return [
      bubbles,
      h(`article.spread.${view.kingdom.id}`, { key: page.number, tabindex: 0 }, spreads, turn),
    ];
  }
  const aside = (picture.aside && told(reading, picture.aside)) || otherVisit(table);
  return h(
    `.book.${view.kingdom.id}`,
    { is: { whole: picker.showsWholeMap } },
    h(".land", null, strip(table), bubbles, intent(table), map(table)),
    h(
      ".reader",
      null,
      aside && !table.prompt?.layouts?.length && h("p.elsewhere", null, aside),
      reader(table),
    ),
  );
}

/** @param {Room} room @param {P.Prompt} prompt */
export function question(room, prompt) {
  const table = tableOf(room);
  const reading = new Reading(viewOf(room));
  const name = reading.hero(prompt.hero ?? 0);
  if (openPage(table) && isDockFree(table)) return null;
  const leader = reading.view.heroes.findIndex((hero) => hero.plan);
  const plan = prompt.kind === "move" && reading.view.heroes[leader]?.plan;
  if (plan) {
    const { emblem, title } = plan.type === "go" ? reading.tiles[plan.to].card : {};
    return say(`book.plan.${plan.type}`, {
      name,
      ally: reading.hero(leader),
      card: [emblem, " ", pick(title)],
    });
  }
  if (prompt.kind === "place") return say("book.ask.place", { name });
  const isTurn = prompt.kind === "move" && prompt.legal[0].type === "explore";
  const mustExplore = isTurn && [...waysOf(prompt).values()].every(({ action }) => action.way === "exit");
  return say(mustExplore ? "book.ask.explore" : `royaumes.ask.${isTurn ? "turn" : prompt.kind}`, { name });
}

/** Both heroes choose before either moves. @param {Table} table */
function ownPlan({ room, view, reading, isPresent }) {
  const { plan } = view.heroes.find((hero) => hero.seat === room.seat && hero.plan) ?? {};
  const card = isPresent && plan?.type === "go" && pick(reading.tiles[plan.to].card.title);
  return card && h("p.help", null, say("book.own_plan", { card }));
}

/** Under the question: a tip, and what waits where the other hero is going. @param {Room} room */
export function help(room) {
  const table = tableOf(room);
  const { lesson, view, reading, prompt, picker } = table;
  if (openPage(table)) return null;
  if (!prompt) return ownPlan(table);
  const plan = prompt.kind === "move" && !picker.selected && view.heroes.find((hero) => hero.plan)?.plan;
  const mayFollow = plan && plan.type === "go" && table.ways.has(plan.to);
  // A tip about moving says what is asked, unless the player must also be told for which hero.
  const playsOne = view.heroes.filter((hero) => hero.seat === room.seat).length === 1;
  const instead = playsOne && !plan && (prompt.kind === "move" || prompt.kind === "place");
  return [
    mayFollow && effectList(reading.rules(reading.tiles[plan.to])),
    lesson && h("p.coach", { is: { instead } }, tip(lesson)),
  ];
}

/** @param {Room} room */
export function controls(room) {
  const table = tableOf(room);
  if (!room.me) return null;
  const isReading = openPage(table)?.turns && isDockFree(table);
  if (!isReading) return dock.controls(table);
  return h(
    ".answers",
    null,
    dock.primary(say("web.continue"), () => table.picker.turnPage()),
  );
}
