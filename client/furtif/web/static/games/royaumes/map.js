// The kingdom's map. It is centred while it fits, and then follows the hero and pans.

import { h, spoken } from "../../ui/dom.js";
import { button, icon } from "../../ui/parts.js";
import { pick, say, text } from "../../ui/texts.js";
import { figure } from "./art.js";
import { face } from "./cards.js";
import { offerOf } from "./offers.js";
import { price, priceTag } from "./prices.js";

/** @typedef {import("./board.js").Table} Table @typedef {{x: number, y: number}} Spot */

/** @type {WeakMap<Element, Spot>} What each map keeps in its middle, as fractions of its width and height. */
const middles = new WeakMap();
const resizes = new ResizeObserver((entries) => {
  for (const { target } of entries) centre(target);
});

/** @param {Element} port */
function centre(port) {
  const [middle, world] = [middles.get(port), port.firstElementChild];
  if (!port.isConnected || !middle || !(world instanceof HTMLElement)) return resizes.unobserve(port);
  const left = world.offsetLeft + world.clientLeft + middle.x * world.clientWidth;
  const top = world.offsetTop + world.clientTop + middle.y * world.clientHeight;
  port.scrollTo(left - port.clientWidth / 2, top - port.clientHeight / 2);
}

/** The player's own panning is left alone until the middle or the room changes. @param {Spot} middle */
const following = (middle) => (/** @type {Element} */ port) => {
  const last = middles.get(port);
  if (last?.x === middle.x && last.y === middle.y) return;
  middles.set(port, middle);
  resizes.observe(port);
  centre(port);
};

/** A mouse that moves further than this while pressed pans, and clicks nothing. */
const CLICK_PIXELS = 6;
let dragged = 0;

/** Fingers pan by themselves. @param {PointerEvent} event */
function drag({ type, pointerType, pointerId, buttons, currentTarget, movementX, movementY }) {
  if (type === "pointerdown") dragged = 0;
  if (pointerType !== "mouse" || !buttons || !(currentTarget instanceof Element)) return;
  currentTarget.scrollBy({ left: -movementX, top: -movementY, behavior: "instant" });
  dragged += Math.hypot(movementX, movementY);
  if (dragged > CLICK_PIXELS) currentTarget.setPointerCapture(pointerId);
}

const panning = { onpointerdown: drag, onpointermove: drag };

/** @param {Table} table @param {P.Tile} tile @param {Spot} spot @param {P.Cost | undefined} cost @param {() => unknown} press */
function tileButton({ room, view, reading, picker, ways }, tile, { x, y }, cost, press) {
  const [{ id }, isGhost] = [tile, tile.x === null];
  const here = view.heroes.filter((hero) => hero.at === id).map((hero) => pick(hero.name));
  const reach = cost && spoken([text("web.reachable"), " ", price(reading, cost)]);
  const label = [pick(tile.card.title), text("web.spot", { x: x + 1, y: y + 1 }), ...here, reach];
  const pointer = room.pointed?.at === id && h(`span.pointer.seat${room.pointed.seat}`, null, "☛");
  const marks = h("span", { "aria-hidden": true }, cost && priceTag(cost, ways.get(id)?.action.way), pointer);
  return button(
    ".tile",
    [h("span.unseen", null, label.filter(Boolean).join(", ")), face(view.kingdom.id, tile), marks],
    press,
    {
      key: id,
      "data-card": id,
      // A card that is not laid yet is taken at once, so it is no toggle, and drops half of a double click.
      ...(isGhost ? {} : { "aria-pressed": picker.selected === id }),
      is: {
        ghost: isGhost,
        reachable: cost,
        planned: view.heroes.some(({ plan }) => plan?.type === "go" && plan.to === id),
        occupied: here.length,
        spent: tile.visited && !cost && !here.length,
        pointed: pointer,
      },
      vars: { x, y },
    },
  );
}

/** Those that exploring would fill. @param {Table} table @param {Spot} from */
function freePlaces({ view, prompt }, { x, y }) {
  const places =
    prompt?.legal[0].type === "explore"
      ? [
          { x: x + 1, y },
          { x, y: y + 1 },
        ]
      : [];
  return places.filter((spot) => !view.tiles.some((tile) => tile.x === spot.x && tile.y === spot.y));
}

/** @param {Table} table */
function walkers({ view, reading, picture }) {
  return view.heroes.map((hero, number) => {
    const { x, y } = reading.tiles[hero.at];
    const change = picture.changes[number];
    const props = { key: hero.id, "aria-hidden": true, is: { fallen: !hero.hearts }, vars: { x, y, number } };
    const words = `${change > 0 ? "+" : "−"}${Math.abs(change)}♥`;
    const float = change ? h("b.change", { key: hero.hearts, is: { loss: change < 0 } }, words) : null;
    return h(".walker", props, figure(hero.id), float);
  });
}

/** The cards that are left, and the one that lies face up on them. @param {Table} table */
function deck({ view, reading, picker }) {
  const top = view.top && reading.tiles[view.top];
  const count = h("span.left", null, say("rest.deck", { count: view.deck }));
  if (!top) return h(".deck", null, count);
  const label = h("span.unseen", null, say("book.on_deck", { card: pick(top.card.title) }));
  const props = { "aria-pressed": picker.selected === top.id };
  return h(
    ".deck",
    null,
    button(".tile", [label, face(view.kingdom.id, top)], () => picker.toggle(top.id), props),
    count,
  );
}

/** @param {Table} table */
export function map(table) {
  const { room, view, reading, picker, prompt, ways, hero } = table;
  const laid = view.tiles.flatMap(({ id, x, y }) => (x === null || y === null ? [] : [{ card: id, x, y }]));
  const ghosts = prompt?.layouts?.[picker.layout] ?? [];
  const here = laid.find(({ card }) => card === hero.at) ?? laid[0];
  const free = freePlaces(table, here);
  const spots = [...laid, ...ghosts, ...free];
  const across = Math.max(1, ...spots.map(({ x }) => x)) + 1;
  const down = Math.max(1, ...spots.map(({ y }) => y)) + 1;
  const focus = laid.find(({ card }) => card === (picker.selected ?? room.pointed?.at));
  // The places on the hero's right and below matter too.
  const middle = focus ?? { x: here.x + 0.4, y: here.y + 0.4 };
  const after = following({ x: (middle.x + 0.5) / across, y: (middle.y + 0.5) / down });
  const tiles = laid.map((spot) => {
    const way = spot.card === hero.at ? undefined : ways.get(spot.card);
    return tileButton(table, reading.tiles[spot.card], spot, way?.cost, () => picker.toggle(spot.card));
  });
  const offered = ghosts.map((spot) =>
    tileButton(table, reading.tiles[spot.card], spot, spot.cost, () => offerOf(table, spot.card)?.take()),
  );
  const explore = () => prompt && table.play(prompt.legal[0]);
  const places = free.map((vars) =>
    h(".free-place", { vars, "aria-hidden": true, onclick: explore }, icon("plus")),
  );
  const isWhole = picker.showsWholeMap;
  const toggle = () => Object.assign(picker, { showsWholeMap: !isWhole });
  const name = text("book.whole_map");
  const world = h(".world", { key: table.picture.chapters }, [...tiles, ...offered], places, walkers(table));
  return h(
    ".realm",
    { vars: { across, down } },
    h(".port", { role: "group", "aria-label": text("web.map"), after, ...panning }, world),
    deck(table),
    across + down > 4 &&
      button(".whole-map", icon("map"), toggle, { "aria-pressed": isWhole, "aria-label": name, title: name }),
  );
}
