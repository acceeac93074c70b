// The players, along the top of the table: who they are, their lives, their pyre, and the cards in front of them.

import { h } from "../../ui/dom.js";
import { button, openDialog } from "../../ui/parts.js";
import { counted, say, text } from "../../ui/texts.js";
import { head, sign } from "./art.js";
import { card, cardBack, written } from "./cards.js";
import { isOut, LIVES } from "./picture.js";

/** @typedef {import("./board.js").Table} Table @typedef {import("./picture.js").Fighter} Fighter */

/** What a seat is doing, once the scene has caught up. @param {Table} table @param {number} seat */
function status({ room, view, isPresent }, seat) {
  const { result, waiting } = room.state;
  const sitting = room.info.seats.find((each) => each.seat === seat);
  /** @param {string} tone @param {import("../../ui/dom.js").Child} words */
  const tag = (tone, words) => h(`span.status.${tone}`, null, words);
  /** @param {string} tone @param {string} mark @param {string} key */
  const marked = (tone, mark, key) => tag(tone, h("span", { role: "img", "aria-label": text(key) }, mark));

  if (!isPresent) return null;
  if (result ? result.forfeits?.includes(seat) : sitting?.forfeited)
    return tag("bad", say("rest.lane.forfeited"));
  if (result?.winners.includes(seat)) return tag("gold", say("rest.lane.won"));
  if (!view.players[seat].position) return tag("idle", say("rest.lane.down"));
  if (result) return null;
  if (sitting?.stand_in) return tag("bad", say("room.program"));
  if (view.players[seat].committed) return marked("good", "✓", "rest.lane.committed");
  if (sitting && !sitting.online) return tag("bad", say("room.away"));
  return waiting.includes(seat) && marked("busy", "•••", "rest.lane.deciding");
}

/** @param {Table} table @param {number} seat */
function pyre({ view, picture, isPresent }, seat) {
  const { position, isBurning } = picture.players[seat];
  const { committed, shown } = view.players[seat];
  const isDown = isPresent && committed && view.phase === "move";
  return h(
    "span.pyre",
    { is: { burning: isBurning, cold: !position } },
    sign("fire"),
    position && card(position),
    isDown && h("span.down", null, shown ? card(shown) : cardBack()),
  );
}

/** @param {Table} table @param {number} seat */
function showPlayer({ room, cast }, seat) {
  const body = () => {
    const { wounds, cards, pyre } = /** @type {P.RestView} */ (room.state.view).players[seat];
    return [
      h("p", null, counted("rest.log.count", cards), " · ", say("web.wounds", { count: wounds })),
      h("h3", null, say("web.pyre")),
      h("p.muted", null, say("rest.pyre.help")),
      h(".pile", null, pyre.map(card)),
    ];
  };
  openDialog(() => cast.name(seat), body);
}

/** @param {Table} table @param {number} seat */
function plate(table, seat) {
  const { cast, picture } = table;
  const player = picture.players[seat];
  const lives = Array.from({ length: LIVES }, (_, index) =>
    sign(index < LIVES - player.wounds ? "heart" : "heart-lost"),
  );
  const parts = [
    head(seat),
    h("span.who", null, cast.orYou(seat)),
    h("span.lives", { role: "img", "aria-label": text("web.wounds", { count: player.wounds }) }, lives),
    !isOut(player) &&
      h(
        "span.held",
        { role: "img", "aria-label": text("rest.log.count", { count: player.cards }) },
        cardBack(),
        player.cards,
      ),
    pyre(table, seat),
    status(table, seat),
  ];
  return h(
    ".plate-room",
    null,
    button(".plate", parts, () => showPlayer(table, seat)),
  );
}

/** The cards that a player has just played or drawn, under a word that says which. @param {Table} table @param {number} seat */
function inFront({ picture, cast }, seat) {
  const { laid, peeked, woundedOn } = picture.players[seat];
  const isToBeat = picture.toBeat === seat;
  const isSeen = cast.me !== null && peeked.length > 0;
  const label = woundedOn
    ? h("span.label.wound", null, "−1", sign("heart"))
    : laid?.as === "ki"
      ? h("span.label", null, isSeen && sign("eye"), say("rest.laid.ki", { count: laid.count }))
      : laid?.as === "block"
        ? h("span.label", null, sign("shield"))
        : isToBeat && picture.fighters.length > 0 && h("span.label.to-beat", null, say("rest.laid.to_beat"));
  const cards =
    laid &&
    Array.from({ length: laid.count }, (_, index) =>
      laid.cards[index] ? card(laid.cards[index]) : cardBack(),
    );
  const props = {
    key: `${picture.revealed} ${laid?.cards}`,
    is: { strongest: isToBeat },
    vars: { count: laid?.count },
  };
  return [
    h(".in-front", null, laid && h(`.laid.${laid.as}`, props, cards), label),
    isSeen &&
      laid?.as !== "ki" &&
      h(
        "p.peeked",
        null,
        sign("eye"),
        h("span.unseen", null, say("rest.peeked", { cards: "" })),
        written(peeked),
      ),
  ];
}

/** @param {Table} table */
export function plates(table) {
  const { players, fighters } = table.picture;
  const columns = players.map((player, seat) => {
    const is = {
      me: seat === table.cast.me,
      out: isOut(player),
      fighting: fighters.includes(seat),
      hit: player.pose === "stagger",
    };
    return h(`li.player.seat${seat}`, { key: seat, is }, plate(table, seat), inFront(table, seat));
  });
  return h("ul.players", { vars: { count: players.length } }, columns);
}
