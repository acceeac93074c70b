// What there is to read: the card that was reached, one that is picked, and the pages between chapters.

import { h, joined } from "../../ui/dom.js";
import { button, iconButton } from "../../ui/parts.js";
import { pick, say, text } from "../../ui/texts.js";
import { figure, glyph, landscape } from "./art.js";
import { effectList, heading } from "./cards.js";
import { fragments } from "./heroes.js";
import { told } from "./story.js";

/** @typedef {import("./board.js").Table} Table @typedef {import("./director.js").Visit} Visit */

/** @param {Table} table @param {Visit | undefined} visit */
function outcome({ reading }, visit) {
  const lines = (visit?.events ?? []).map((event, key) => h("span.line", { key }, told(reading, event), " "));
  return lines.length > 0 && h("p.outcome", null, lines);
}

/** @param {Table} table @param {P.Tile} tile */
function pointing({ room }, { id, x }) {
  const hasFriend = room.me && room.info.seats.filter((seat) => !seat.bot).length > 1;
  const props = { "aria-label": text("web.point"), title: text("web.point") };
  return hasFriend && x !== null && button(".bare.point", "☛", () => room.ask("point", { at: id }), props);
}

/** The end of a long story is what has just happened. @param {HTMLElement} leaf */
function showNews(leaf) {
  const news = leaf.querySelector(".outcome")?.textContent ?? "";
  if (news && leaf.dataset.news !== news) queueMicrotask(() => leaf.scrollTo(0, leaf.scrollHeight));
  leaf.dataset.news = news;
}

/** A story is told on arrival, and the ace's only with its fragment. @param {Table} table @param {P.Tile} tile */
function tale({ view }, { id, card, visited }) {
  const isAsked = view.resolving === id && Boolean(card.choices?.length);
  return visited && (id !== "ace" || isAsked) && pick(card.text) && h("p.tale", null, pick(card.text));
}

/** @param {Table} table @param {P.Tile} tile */
export function pickedCard(table, tile) {
  const { view, reading, picker } = table;
  const close = iconButton("close", "do.close", () => picker.toggle(tile.id));
  return h(
    `article.leaf.${view.kingdom.id}`,
    { key: `picked ${tile.id}`, tabindex: 0 },
    heading(view.kingdom.id, tile, [pointing(table, tile), close]),
    tile.id === view.top && h("p.muted", null, say("book.next_drawn")),
    tale(table, tile),
    effectList(reading.rules(tile)) || h("p.muted", null, say("book.harmless")),
  );
}

/** While a scene plays or a card asks, that card; then the reader's own. @param {Table} table */
function visitShown({ room, picture, view, isPresent, hero }) {
  // A player whose hero has just fallen reads why, though the map follows the other.
  const mine = view.heroes.filter((each) => each.seat === room.seat);
  const reader = view.heroes.indexOf(mine.length === 1 ? mine[0] : hero);
  const own = picture.visits.find((visit) => visit.heroes.includes(reader));
  const current = picture.visits.find((visit) => visit.card === picture.current);
  if (!isPresent) return current;
  return picture.visits.find((visit) => visit.card === view.resolving) ?? own ?? current;
}

/** @param {Table} table */
export function reachedCard(table) {
  const { view, reading, hero, present, isPresent } = table;
  const visit = visitShown(table);
  const id = visit?.card ?? hero.at;
  const tile = { ...(present.tiles[id] ?? reading.tiles[id]), visited: true };
  const waits = id === "ace" && view.heroes.some((each) => each.at !== id || !each.hearts);
  const isSharing = view.resolving === id && table.prompt && ["split", "award"].includes(table.prompt.kind);
  const option = tile.card.choices?.[visit?.events.find((event) => event.type === "chose")?.option ?? -1];
  const shared = option ? reading.effects(option) : reading.effects(tile.card, tile);
  const signs = isSharing ? shared : id === hero.at ? reading.passages(tile.card) : [];
  return h(
    `article.leaf.reached.${view.kingdom.id}`,
    { key: id, tabindex: 0, after: showNews },
    heading(view.kingdom.id, tile),
    tale(table, tile),
    outcome(table, visit),
    isPresent && waits && !visit?.events.length && h("p.outcome", null, say("book.ace_waits")),
    isPresent && effectList(signs),
  );
}

/** What happened elsewhere, to a hero who is apart. @param {Table} table */
export function otherVisit(table) {
  const shown = table.isPresent && visitShown(table);
  const visit = shown && table.picture.visits.find((each) => each !== shown && each.events.length > 0);
  const brief = visit
    ? visit.events.filter((event) => event.type === "harmed" || event.type === "gained")
    : [];
  const lines = joined(
    brief.map((event) => told(table.reading, event)),
    " ",
  );
  return visit && lines.length > 0 && [h("strong", null, pick(visit.title)), " · ", lines];
}

/** @param {P.Name | null | undefined} title @param {P.Prose | null} prose */
const passage = (title, prose) => [
  title && h("h3", null, pick(title)),
  pick(prose) && h("p.tale", null, pick(prose)),
];

/** @param {Table} table @param {import("./art.js").Kingdom} kingdom */
const scenery = ({ view }, kingdom) =>
  h(
    ".scenery",
    null,
    landscape(kingdom),
    h(
      ".party",
      null,
      view.heroes.map((hero) => figure(hero.id)),
    ),
  );

/** @param {Table} table @param {import("./director.js").Page} page @returns {import("../../ui/dom.js").Child[][]} */
function spreads(table, { event, visit }) {
  const { reading, present, view, picture } = table;
  const { story } = view;
  const line = h("p.verdict", null, told(present, event));
  if (event.type === "chapter") {
    const { id, name, text: prose } = event.kingdom;
    const kingdom = [scenery(table, id), passage(name, prose)];
    if (event.retry) return [[scenery(table, id), line]];
    if (picture.chapters > 1) return [kingdom];
    const cover = [scenery(table, id), passage(story.title, story.text)];
    const credit = h("p.muted", null, pick(story.credit));
    const isLong = pick(story.text) && pick(prose);
    return isLong ? [cover, [kingdom, credit]] : [[cover, pick(prose) && passage(name, prose), credit]];
  }
  if (event.type === "fragment") {
    const prize = h(".prize", null, glyph("fragment"));
    return [
      [
        prize,
        passage(event.title, event.text),
        outcome(table, visit),
        line,
        fragments(view, event.fragments),
      ],
    ];
  }
  if (event.type === "lost") {
    const cause = event.why === "fallen" &&
      visit && [h("h3", null, pick(visit.title)), outcome(table, visit)];
    const fallen = h(
      ".party.fallen",
      null,
      reading.view.heroes.map((hero) => figure(hero.id)),
    );
    return [[fallen, cause, line]];
  }
  const count = event.endings ?? 1;
  const which = count > 1 && h("p.muted", null, say("royaumes.ending", { number: event.ending, count }));
  const title = event.title && h("h3", null, pick(event.title));
  return event.won ? [[scenery(table, view.kingdom.id), title, which, passage(null, event.text)]] : [];
}

/** The pages that are open between two chapters, in order. @param {Table} table */
export const chapterPages = (table) => table.picture.pages.flatMap((page) => spreads(table, page));
