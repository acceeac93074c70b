// A game's screen. It never scrolls: the table takes what the bar and the dock leave.

import { isScreen } from "../net/session.js";
import { bubbles } from "../ui/chat.js";
import { h } from "../ui/dom.js";
import { drawer, drawerButton, showsChat, uncoverTable } from "../ui/drawer.js";
import { cause } from "../ui/endings.js";
import { news } from "../ui/news.js";
import { Cast, iconButton, named, pawn } from "../ui/parts.js";
import { rulesButton } from "../ui/rules.js";
import { alerts, roomTitle, shell } from "../ui/shell.js";
import { hasForfeited, warnings } from "../ui/stakes.js";
import { counted, listed, say } from "../ui/texts.js";
import { ratingLine } from "./ladder.js";
import { afterword } from "./proof.js";
import { joinPanel, showRoom } from "./seats.js";
import { nextStep } from "./steps.js";

/** @typedef {import("../net/room.js").Room} Room @typedef {import("../ui/dom.js").Child} Child */
/** @typedef {import("../games/boards.js").Board} Board */

const HURRY_SECONDS = 5;

/** @param {Room} room */
function clock(room) {
  const { left } = room.clock;
  if (left === null || !room.state.prompt || !(room.prompt || room.state.paused)) return null;
  const props = {
    role: "timer",
    is: { hurry: left <= HURRY_SECONDS },
    vars: { left: left / room.info.options.timer },
  };
  return h(".clock", props, h("span", null, Math.ceil(left)));
}

/** @param {Room} room @param {Board} board @returns {Child} */
function situation(room, board) {
  const { state, info } = room;
  if (state.paused) return say("room.paused");
  if (state.result) return board.verdict(room);
  if (hasForfeited(room)) return say("verdict.forfeited.you");
  if (room.prompt) return board.question(room, room.prompt);
  const others = state.waiting.filter((seat) => seat !== room.seat);
  const away = info.seats.every((seat) => !others.includes(seat.seat) || !(seat.online || seat.stand_in));
  return others.length
    ? say("room.waiting_for", { names: listed(others.map(new Cast(room).orYou)) }, away && "away")
    : "…";
}

/** The games won in this room. @param {Room} room @param {Board} board */
function score({ info, me }, board) {
  const ranked = [...info.seats].sort((a, b) => b.wins - a.wins);
  const entries = ranked.map((seat) => {
    const name = h(
      "span.who",
      { is: { me: seat === me } },
      named(seat.seat, seat === me ? say("you") : seat.name),
    );
    return h(
      "li",
      null,
      board.portrait?.(seat.seat) ?? pawn(seat.seat, seat.name),
      name,
      " ",
      h("strong", null, seat.wins),
    );
  });
  return h(
    ".score",
    { is: { crowded: entries.length > 3 } },
    h("span.muted", null, say("web.score")),
    h("ul", null, entries),
  );
}

/** What is asked, or who won, and the buttons. While a scene plays, it gives nothing away. @param {Room} room @param {Board} board */
function dock(room, board) {
  const isPresent = !room.stage?.isPlaying && !board.isTellingTheEnd?.(room);
  const result = isPresent && room.state.result;
  const asked = h(
    ".asked.grow",
    null,
    h("h2", { id: "situation" }, isPresent ? situation(room, board) : "…"),
    board.help?.(room),
  );
  return h(
    "section.dock",
    { is: { mine: isPresent && room.prompt, over: result }, "aria-labelledby": "situation" },
    alerts(),
    h(".row", null, asked, isPresent && clock(room)),
    isPresent && (result || hasForfeited(room)) && cause(room),
    warnings(room),
    news(room),
    room.story.housePlayed &&
      !room.state.result &&
      !hasForfeited(room) &&
      h("p.warning", null, say("web.house_played")),
    result
      ? !room.info.options.lesson && board.isScored && score(room, board)
      : !isScreen && !hasForfeited(room) && board.controls(room),
    result && ratingLine(room),
    isPresent && [afterword(room), nextStep(room)],
  );
}

/** The frame that play, replays and the TV share. @param {Room} room @param {Board} board @param {Child} controls */
export function tableWith(room, board, controls) {
  /** The tap that skips must not also press what the present puts under the finger. @param {MouseEvent} event */
  const onclick = ({ target }) => {
    if (target instanceof Element && !target.closest(".drawer, .transport, .plate")) room.stage?.skip();
    if (room.sending) uncoverTable(room);
  };
  const stage = h(".stage", null, board.stage(room, !room.isReplay && !showsChat(room) && bubbles(room)));
  const side = isScreen ? joinPanel(room) : drawer(room);
  return h(
    `main.table.${room.state.view?.game}`,
    { is: { screen: isScreen }, onclick },
    stage,
    side,
    controls,
  );
}

/** @param {Room} room @param {Board} board */
export function table(room, board) {
  const { info } = room;
  const isPlaying = info.status === "playing";
  const watching = info.spectators > 0 && !isScreen && counted("room.spectators", info.spectators);
  const [first, ...facts] = board.facts(room);
  const title = roomTitle(info.game, [
    [first, isPlaying && info.rated && [" · ", say("room.rated")]],
    ...facts,
    watching,
  ]);
  const hasPace = info.options.timer > 0 || info.seats.filter((seat) => !seat.bot).length > 1;
  const mayPause = isPlaying && room.me && !info.paused && !info.rated && hasPace;
  const tools = !isScreen && [
    mayPause && iconButton("pause", "do.pause", () => room.ask("pause")),
    drawerButton(room),
    rulesButton(info.game, info.options),
    iconButton("people", "do.room", () => showRoom(room)),
  ];
  return shell(title, tools, tableWith(room, board, dock(room, board)), true);
}
