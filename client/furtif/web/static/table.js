// A room's screen: its game or its seats, what can be done now, the log and the chat.

import { h, joined } from "./dom.js";
import { cause } from "./endings.js";
import { ratingLine, seeking } from "./ladder.js";
import { Cast, icon, iconButton, named, oneField, pawn } from "./parts.js";
import { heard, muteFromChat } from "./people.js";
import { afterword } from "./proof.js";
import * as rest from "./rest/board.js";
import { go } from "./route.js";
import * as royaumes from "./royaumes/board.js";
import { invite, leaveButton, options, qrCode, seats, showRoom } from "./seats.js";
import { invitation, isScreen } from "./session.js";
import { logo, shell, showRules } from "./shell.js";
import { hasForfeited, warnings } from "./stakes.js";
import { nextStep } from "./steps.js";
import { counted, listed, say, text } from "./texts.js";

/** @typedef {import("./room.js").Room} Room @typedef {import("./dom.js").Child} Child */
/**
 * All that this screen knows of a game.
 * @typedef {{stage(room: Room): Child, facts(room: Room): Child[], question(room: Room, prompt: P.Prompt): Child,
 *   controls(room: Room): Child, verdict(room: Room): Child, extras(room: Room): Child, hands(room: Room, frame: P.Frame): Child,
 *   narrate(room: Room, events?: P.Event[], isPast?: boolean): (() => Child)[], isScored: boolean}} Board
 */

/** @type {Record<string, Board>} */
const BOARDS = { rest, royaumes };

/** @param {Room} room @returns {Board | undefined} */
export const boardOf = (room) => BOARDS[room.state.view?.game ?? ""];

/** @param {Room} room */
function clock(room) {
  const { left } = room.clock;
  if (left === null || !room.state.prompt || !(room.prompt || room.state.paused)) return null;
  const props = { role: "timer", is: { hurry: left <= 5 }, vars: { left: left / room.info.options.timer } };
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
  return others.length ? say("room.waiting_for", { names: listed(others.map(new Cast(room).orYou)) }, away && "away") : "…";
}

/** @param {Room} room */
function score(room) {
  const ranked = [...room.info.seats].sort((a, b) => b.wins - a.wins);
  return h("ul.score", { "aria-label": text("web.score") }, ranked.map((seat) => h("li", null, pawn(seat.seat, seat.name), named(seat.seat, seat.name), h("strong", null, seat.wins))));
}

/** A list that follows its newest line, unless the reader has scrolled back. @param {string} label @param {Child[]} lines @param {unknown} newest */
function feed(label, lines, newest) {
  /** @param {HTMLElement} list */
  const after = (list) => {
    if (list.dataset.newest !== String(newest) && !list.dataset.back) list.scrollTop = list.scrollHeight;
    list.dataset.newest = String(newest);
  };
  /** @param {{target: HTMLElement}} event */
  const onscroll = ({ target }) => (target.dataset.back = target.scrollHeight - target.scrollTop - target.clientHeight > 60 ? "yes" : "");
  return h("ol.feed", { key: label, tabindex: 0, "aria-label": text(label), after, onscroll }, lines);
}

/** @param {Room} room */
export function logPanel({ log }) {
  const lines = log.map(({ key, line }) => h("li", { key }, line()));
  return h("section.panel.log", null, h("h2", null, say("room.log")), feed("room.log", lines, log.at(-1)?.key));
}

/** @param {Room} room */
function talk(room) {
  /** @param {string} line @param {HTMLInputElement} input */
  const send = async (line, input) => {
    input.value = "";
    if (!(await room.ask("chat", { text: line }))) input.value ||= line;
  };
  const chat = heard(room).map((each) => h("li", { key: each.line }, named(each.seat, each.name), " ", h("bdi", null, each.text)));
  const company = room.info.spectators > 0 || chat.length > 0 || room.info.status !== "playing" || room.info.seats.filter((seat) => !seat.bot).length > 1;
  const field = oneField("chat", "room.chat", { maxlength: 300, placeholder: text("web.say") }, h("button", { type: "submit", "aria-label": text("do.send") }, icon("send")), send);
  return [
    logPanel(room),
    (company || document.activeElement?.id === "chat") && !isScreen && h("section.panel.chat", null, chat.length > 0 && feed("room.chat", chat, room.chat.at(-1)?.line), field, muteFromChat(room)),
  ];
}

/** @param {Room} room */
function joinPanel(room) {
  return h("section.panel.join", null, qrCode(room), h("p.code", null, room.code), h("p.muted", null, invitation(room.code).replace(/^\w+:..|\/\?.*/g, "")));
}

/** @param {Room} room */
export function table(room) {
  const { info, state } = room;
  const board = boardOf(room);
  const playing = info.status === "playing";
  const facts = joined([...(board?.facts(room) ?? [room.code]), playing && info.rated && say("room.rated"), info.spectators > 0 && !isScreen && counted("room.spectators", info.spectators)], " · ");
  const start = [isScreen ? logo() : iconButton("home", "web.home", () => go()), h(".grow.title", { is: { busy: board } }, h("h1", null, say(`game.${info.game}`)), h("p.muted", null, facts))];
  const tools = !isScreen && [
    playing && room.me && !info.paused && !info.rated && (info.options.timer > 0 || info.seats.filter((seat) => !seat.bot).length > 1) && iconButton("pause", "do.pause", () => room.ask("pause")),
    board && iconButton("people", "do.room", () => showRoom(room)),
    iconButton("rules", "do.rules", () => showRules(info.game)),
  ];
  if (!board && info.quick_match && room.me && info.status === "waiting") return shell(start, null, seeking(room));
  if (!board) {
    const waiting = isScreen
      ? h("main.waiting.screen", null, joinPanel(room), seats(room))
      : h("main.waiting", null, h(".stack", null, invite(room), seats(room), leaveButton(room)), h(".stack", null, options(room), talk(room)[1]));
    return shell(start, tools, [waiting, !isScreen && h("section.next-step", null, nextStep(room))]);
  }
  const dock = h(
    "section.dock",
    { is: { mine: room.prompt, over: state.result }, "aria-labelledby": "situation" },
    h(".row", null, h("h2.grow", { id: "situation" }, situation(room, board)), clock(room)),
    (state.result || hasForfeited(room)) && cause(room),
    warnings(room),
    room.story.housePlayed && !state.result && !hasForfeited(room) && h("p.warning", null, say("web.house_played")),
    state.result ? !info.options.lesson && board.isScored && score(room) : !isScreen && !hasForfeited(room) && board.controls(room),
    state.result && ratingLine(room),
    afterword(room),
    nextStep(room),
  );
  const side = h(".side", null, isScreen && joinPanel(room), talk(room));
  return shell(start, tools, h(`main.table.${info.game}`, { is: { screen: isScreen } }, h(".play", null, h(".stage", null, board.stage(room)), dock), side));
}
