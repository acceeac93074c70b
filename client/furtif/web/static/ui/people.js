// The people in a room: its spectators and their queue, muting, and the host's power to remove.

import { latest, save } from "../net/saved.js";
import { isScreen, session } from "../net/session.js";
import { h, joined } from "./dom.js";
import { button, closeDialog, icon, named, openDialog } from "./parts.js";
import { say, text } from "./texts.js";

/** @typedef {import("../net/room.js").Room} Room @typedef {{player: string, name: string}} Person */

const MUTED_KEPT = 200;

/** @param {string | null} player */
const isMe = (player) => player === session.welcome?.player;

/** @param {string | null} player */
export const isMuted = (player) => player !== null && latest("muted").includes(player);

/** The chat, less those whom this browser has muted. @param {Room} room */
export function heard(room) {
  const muted = latest("muted");
  return room.chat.filter((line) => !muted.includes(line.player));
}

/** From 1; 0 for somebody who is not in it. @param {Room} room */
export function myPlaceInQueue({ info }) {
  return (info.watchers ?? []).findIndex((each) => each.queued && isMe(each.player)) + 1;
}

/** The seat that this player waits to be let into. @param {Room} room */
export const myClaim = ({ info }) => info.claims?.find((each) => isMe(each.player));

/** @param {Person} person */
function muteButton({ player, name }) {
  const others = latest("muted").filter((each) => each !== player);
  const muted = isMuted(player);
  const toggle = () => save({ muted: muted ? others : [...others, player].slice(-MUTED_KEPT) });
  const label = say(muted ? "people.unmute" : "people.mute", { name: h("bdi", null, name) });
  return button(".sentence", h("span", null, label), toggle, { key: player });
}

/** Beside the chat. It also reaches those who wrote and then left. @param {Room} room */
export function muteFromChat(room) {
  const writers = () =>
    new Map(room.chat.filter((line) => !isMe(line.player)).map((line) => [line.player, line]));
  const body = () => [h("p.muted", null, say("people.mute.help")), [...writers().values()].map(muteButton)];
  const open = () => openDialog(() => say("room.chat"), body);
  return writers().size > 0 && button(".quiet", say("people.mute_somebody"), open);
}

/** @param {Room} room @param {Person} person */
function removals(room, { player, name }) {
  const { info } = room;
  const seat = info.seats.find((each) => each.player === player)?.seat;
  const isPlaying = seat !== undefined && info.status === "playing";
  if (isPlaying && info.rated) return h("p.muted", null, say("people.rated"));
  /** @param {string} label @param {string} help @param {boolean} ban */
  const removal = (label, help, ban) => {
    const remove = () => {
      closeDialog();
      room.ask("remove", seat === undefined ? { player, ban } : { seat, ban });
    };
    const words = h("span", null, say(label, { name: h("bdi", null, name) }));
    return h(".field", null, button(".danger.sentence", words, remove), h("p.muted", null, say(help)));
  };
  return [
    removal("ask.remove.one_seat", "people.remove.help", false),
    removal("ask.remove.ban", "people.ban.help", true),
  ];
}

/** @param {Room} room @param {Person} person */
export function showPerson(room, person) {
  const body = () => [
    h(".field", null, muteButton(person), h("p.muted", null, say("people.mute.help"))),
    room.isHost && removals(room, person),
  ];
  openDialog(() => h("bdi", null, person.name), body);
}

/** At the end of somebody's row. @param {Room} room @param {{player: string | null, name: string}} person */
export function personButton(room, { player, name }) {
  if (!player || isMe(player) || isScreen) return null;
  const label = text("people.more", { name });
  const props = { "aria-label": label, title: label };
  return button(".bare", icon("more"), () => showPerson(room, { player, name }), props);
}

/** @param {Room} room */
export function spectators(room) {
  const rows = (room.info.watchers ?? []).map((each, index) => {
    const facts = [
      isMe(each.player) && say("you"),
      each.queued && say("people.queued", { place: index + 1 }),
      isMuted(each.player) && say("people.muted"),
    ];
    const who = h(".grow", null, named(null, each.name), h("p.muted", null, joined(facts, " · ")));
    return h("li.row", { key: each.player }, who, personButton(room, each));
  });
  return (
    rows.length > 0 && !isScreen && [h("h3", null, say("people.spectators")), h("ul.watchers", null, rows)]
  );
}
