// The table: the players with their pyres, the ten squares, and the battle.
// The view is drawn at once and CSS plays the reveal over it, so an animation never holds a prompt up.

import { h, joined } from "../dom.js";
import { button, openDialog, pawn } from "../parts.js";
import { counted, say, text } from "../texts.js";
import { card, cardBack, written } from "./cards.js";

/** @typedef {import("../room.js").Room} Room @typedef {import("../parts.js").Cast} Cast */

const LIVES = 2;
const SQUARES = Array.from({ length: 10 }, (_, index) => index + 1);

/** @param {Room} room @param {P.RestView} view @param {number} seat @returns {[string, string]} A key, and its tone. */
function status(room, view, seat) {
  const player = view.players[seat];
  const sitting = room.info.seats.find((each) => each.seat === seat);
  const { result } = room.state;
  if (result ? result.forfeits?.includes(seat) : sitting?.forfeited) return ["room.forfeited", "bad"];
  if (result?.winners.includes(seat)) return ["rest.lane.winner", "good"];
  if (!player.position) return ["rest.lane.out", "idle"];
  if (result) return ["", "idle"];
  if (player.committed) return ["rest.lane.committed", "good"];
  if (sitting && (sitting.stand_in || !sitting.online)) return [sitting.stand_in ? "room.stand_in" : "room.away", "bad"];
  if (room.state.waiting.includes(seat)) return [seat === view.seat && !room.isReplay ? "rest.lane.deciding.you" : "rest.lane.deciding", "busy"];
  const fighting = view.battle && [...view.battle.crossers, ...view.battle.bystanders].includes(seat);
  return fighting ? ["rest.lane.fighting", "bad"] : ["", "idle"];
}

/** @param {Room} room @param {P.RestView} view @param {Cast} cast */
export function players(room, view, cast) {
  const rows = view.players.map((player, seat) => {
    const [key, tone] = status(room, view, seat);
    const top = player.shown ?? player.pyre.at(-1);
    const hidden = player.committed && view.phase === "move" && !player.shown;
    const showPyre = () => openDialog(() => [say("web.pyre"), " · ", cast.name(seat)], () => h(".pile", null, player.pyre.map((each) => card(each))));
    const pyre = [top && h(".flip", { key: top }, card(top), cardBack()), hidden && h(".laid", null, cardBack())];
    const lives = Array.from({ length: LIVES }, (_, index) => h("span.life", { is: { lost: index >= LIVES - player.wounds } }));
    return h(
      `li.player.seat${seat}`,
      { key: seat, is: { me: seat === view.seat, out: !player.position, wounded: player.wounds === 1 } },
      h(".who", null, pawn(seat, cast.names[seat] ?? ""), cast.name(seat)),
      button(".pyre", [h("span.unseen", null, say("web.pyre")), pyre], top ? showPyre : null),
      h(
        ".counts",
        null,
        h("span.lives", { role: "img", "aria-label": text("web.wounds", { count: player.wounds }) }, lives),
        player.position && h("span.held", { role: "img", "aria-label": text("rest.log.count", { count: player.cards }) }, player.cards),
      ),
      h(`p.status.${tone}`, null, key && say(key)),
    );
  });
  return h("ul.players", { vars: { count: rows.length } }, rows);
}

/** Where and how two paths met, between their lanes. @param {P.RestView} view @param {P.Crossed} crossing */
function clash(view, { seat, other }) {
  const [a, b] = [view.players[seat].path, view.players[other].path];
  if (!a || !b) return null;
  const closing = a.end - a.start - (b.end - b.start);
  const moment = closing ? Math.min(1, Math.max(0, (b.start - a.start) / closing)) : 1;
  const dodged = view.players[seat].dodged.includes(other);
  const vars = { at: a.start + moment * (a.end - a.start), from: Math.min(seat, other), to: Math.max(seat, other) };
  const sign = h("svg", { viewBox: "0 0 24 24" }, h("path", { d: dodged ? "M3 14q5-10 9-2t9-2" : "M5 5l14 14M19 5L5 19M3 15l6 6M15 21l6-6" }));
  return h(".clash", { key: `${seat} ${other} ${a.card} ${b.card}`, is: { dodged }, vars }, sign);
}

/** @param {P.RestView} view @param {Cast} cast @param {P.Preview | undefined} preview @param {P.Crossed[]} crossings */
export function track(view, cast, preview, crossings) {
  const { battle } = view;
  const lanes = view.players.map(({ square, position, path }, seat) => {
    if (!square || !position) return h(".lane", { key: seat });
    const ahead = seat === view.seat && preview;
    const role = { fighting: battle?.crossers.includes(seat), bystander: battle?.bystanders.includes(seat), stealthy: path?.stealthy, edge: square === SQUARES.length };
    return h(
      `.lane.seat${seat}`,
      { key: seat },
      path && path.momentum > 0 && !ahead && h(".trail", { key: path.card, is: { leftward: path.end < path.start }, vars: { from: Math.min(path.start, path.end), span: path.momentum } }, h("span", null, path.momentum)),
      ahead && h(".trail.ahead", { vars: { from: Math.min(square, ahead.square), span: ahead.momentum } }),
      ahead && h(".piece.ghost", { vars: { at: ahead.square } }, pawn(seat, cast.names[seat] ?? "")),
      h(".piece", { is: role, vars: { at: square } }, pawn(seat, cast.names[seat] ?? ""), written([position])),
    );
  });
  const where = view.players.map(({ square }, seat) => square && text("web.on_square", { name: cast.names[seat], square })).filter(Boolean);
  return h(
    ".track",
    { role: "img", "aria-label": where.join(", "), vars: { lanes: lanes.length } },
    h(".squares", null, SQUARES.map((square) => h("span", { is: { target: preview?.square === square } }, square))),
    h(".lanes", null, lanes, crossings.filter((each) => each.how !== "showdown").map((each) => clash(view, each))),
  );
}

/** Under the track: the battle, what stealth showed, or the deck. @param {P.RestView} view @param {Cast} cast */
export function middle(view, cast) {
  const { battle, peeks } = view;
  const seen = [...new Set(peeks.map((peek) => peek.seat))].map((seat) => [cast.name(seat), " ", written(peeks.filter((peek) => peek.seat === seat).map((peek) => peek.card))]);
  const peeked = seen.length > 0 && h("p.peeked", null, say("rest.peeked", { cards: joined(seen, ", ") }));
  if (!battle) return h(".middle", null, h(".row", null, h(".deck", null, cardBack()), h("p", null, counted("rest.log.count", view.deck))), peeked);
  const fighters = (battle.order.length ? battle.order : battle.leaders).map((seat) => h("span.fighter", null, pawn(seat, cast.names[seat] ?? ""), h("span.unseen", null, cast.name(seat))));
  return h(
    ".middle.battle",
    null,
    h(
      ".row",
      null,
      h(".grow", null, h("h2", null, say(battle.order.length ? "rest.battle" : "rest.quick")), h("p.order", null, joined(fighters, battle.order.length ? " › " : " × "))),
      battle.to_beat.length > 0 && [h("p", null, say("web.to_beat")), h(".pile.struck", { key: battle.to_beat.join() }, battle.to_beat.map((each) => card(each)))],
    ),
    peeked,
  );
}
