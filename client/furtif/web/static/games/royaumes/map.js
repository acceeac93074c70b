// The kingdom's map. It pans by scrolling or dragging, zooms by pinch, wheel or buttons, and follows the hero.

import { h, redraw, spoken } from "../../ui/dom.js";
import { button, iconButton, pawn } from "../../ui/parts.js";
import { pick, text } from "../../ui/texts.js";

/** @typedef {[number, number]} Spot */
/**
 * @typedef {{spots: Record<string, Spot>, ghosts: string[], costs: Record<string, P.Cost>, selected: string | undefined,
 *   pointed: P.Pointed | null, focus: string, select(card: string): void}} Scene
 */

const [LEAST_ZOOM, MOST_ZOOM] = [0.55, 1.8];
let zoom = innerWidth < 600 ? 0.85 : 1.1;
let followed = "";
/** @type {Map<number, Spot>} The fingers or the mouse that are down. */
const pointers = new Map();
let pinch = 0;

/** @param {number} factor */
function zoomBy(factor) {
  zoom = Math.min(MOST_ZOOM, Math.max(LEAST_ZOOM, zoom * factor));
  followed = "";
  redraw();
}

/** @param {PointerEvent} event */
function drag(event) {
  const last = pointers.get(event.pointerId);
  if (!last || event.pointerType !== "mouse" || !event.buttons) return;
  /** @type {HTMLElement} */ (event.currentTarget).scrollBy({ left: last[0] - event.clientX, top: last[1] - event.clientY, behavior: "instant" });
  pointers.set(event.pointerId, [event.clientX, event.clientY]);
}

/** @param {TouchEvent} event */
function pinched({ touches }) {
  const spread = touches.length === 2 ? Math.hypot(touches[0].clientX - touches[1].clientX, touches[0].clientY - touches[1].clientY) : 0;
  if (spread && pinch) zoomBy(spread / pinch);
  pinch = spread;
}

const gestures = {
  onpointerdown: (/** @type {PointerEvent} */ event) => pointers.set(event.pointerId, [event.clientX, event.clientY]),
  onpointermove: drag,
  onpointerup: (/** @type {PointerEvent} */ event) => pointers.delete(event.pointerId),
  ontouchmove: pinched,
  ontouchend: pinched,
  onwheel: (/** @type {WheelEvent} */ event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoomBy(event.deltaY < 0 ? 1.1 : 0.9);
  },
};

/** @param {import("./reading.js").Reading} reading @param {Scene} scene @param {string} id */
function tileButton(reading, scene, id) {
  const tile = reading.tiles[id];
  const { card } = tile;
  const [x, y] = scene.spots[id];
  const cost = scene.costs[id];
  const harm = (card.combat ?? 0) + (card.trial ?? 0);
  const gives = reading.rewards(card, tile).length > 0;
  const here = reading.view.heroes.filter((hero) => hero.at === id).map((hero) => pick(hero.name));
  const label = [pick(card.title), text("web.spot", { x: x + 1, y: y + 1 }), ...here, cost && spoken([text("web.reachable"), " ", reading.price(cost)])];
  const pointed = scene.pointed?.at === id && scene.pointed;
  const face = [
    h(".marks", null, h("span", null, reading.rank(tile)), h("span", null, card.ladder && "≡", card.tunnel && "∩", card.snow && "*")),
    h(".emblem", null, card.emblem || reading.rank(tile)),
    h(".title", null, pick(card.title)),
    h(".badges", null, harm > 0 && h("span.bad", null, `−${harm}`), card.luck && h("span", null, "?"), tile.needed ? h("span.gold", null, "!") : gives && h("span.good", null, "+")),
    cost && h(".cost", { is: { fatal: cost.fatal, free: !cost.most && !cost.blocked } }, cost.fatal ? "☠" : cost.most ? `−${cost.most}♥` : cost.blocked ? "✕" : "✓"),
    pointed && h(`.pointer.seat${pointed.seat}`, null, "☛"),
  ];
  const is = { ghost: scene.ghosts.includes(id), reachable: cost, visited: tile.visited, pointed };
  return button(".tile", [h("span.unseen", null, label.filter(Boolean).join(", ")), h(".face", { "aria-hidden": true }, face)], () => scene.select(id), { key: id, "data-card": id, "aria-pressed": scene.selected === id, is, vars: { x, y } });
}

/** @param {import("./reading.js").Reading} reading @param {Scene} scene */
export function map(reading, scene) {
  const { view } = reading;
  const spots = Object.values(scene.spots);
  const [across, down] = [0, 1].map((axis) => Math.max(...spots.map((spot) => spot[axis])) + 2);
  const heroes = view.heroes.map((hero, number) => {
    const [x, y] = scene.spots[hero.at];
    return h(".figure", { key: hero.id, is: { fallen: !hero.hearts }, vars: { x, y, number } }, pawn(number, pick(hero.name)));
  });
  /** Keeps the focus, and the two places beside it, in sight. @param {HTMLElement} port */
  const after = (port) => {
    const tile = /** @type {HTMLElement | null} */ (port.querySelector(`[data-card="${scene.focus}"]`));
    const key = `${view.kingdom.id} ${view.retries} ${scene.focus} ${spots.length} ${port.clientWidth} ${port.clientHeight}`;
    if (!tile || followed === key) return;
    followed = key;
    port.scrollTo(tile.offsetLeft + tile.offsetWidth * 1.05 - port.clientWidth / 2, tile.offsetTop + tile.offsetHeight * 1.05 - port.clientHeight / 2);
  };
  const world = h(".world", { key: view.kingdom.id, vars: { across, down } }, Object.keys(scene.spots).map((id) => tileButton(reading, scene, id)), heroes);
  return h(
    `.realm.${view.kingdom.id}`,
    { vars: { zoom }, is: { far: zoom < 0.75 } },
    h(".port", { role: "group", "aria-label": text("web.map"), after, ...gestures }, world),
    h(".zoom", null, iconButton("plus", "web.zoom_in", () => zoomBy(1.2), true), iconButton("minus", "web.zoom_out", () => zoomBy(1 / 1.2), true), iconButton("target", "web.recentre", () => zoomBy(1))),
  );
}
