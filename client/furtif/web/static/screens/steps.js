// What moves a room on when no prompt does: taking a seat, agreeing, starting, or asking for a rematch.

import { quickMatch, replaceRoute, route } from "../net/route.js";
import { isScreen } from "../net/session.js";
import { h } from "../ui/dom.js";
import { button, named } from "../ui/parts.js";
import { myPlaceInQueue, showPerson } from "../ui/people.js";
import { hasForfeited } from "../ui/stakes.js";
import { listed, plural, say } from "../ui/texts.js";
import { callBackAbsent } from "./claiming.js";
import { askToLeave, leaveQuietly } from "./going.js";
import { showRoom } from "./seats.js";

/** @typedef {import("../net/room.js").Room} Room @typedef {import("../ui/dom.js").Child} Child */

/** @param {string} key @param {Record<string, Child>} [values] */
const note = (key, values) => h("p.muted", null, say(key, values));

/** @param {P.Seat[]} seats */
const namesOf = (seats) => ({ names: listed(seats.map((seat) => named(seat.seat, seat.name))) });

/** @param {Room} room */
const otherPeople = (room) => room.info.seats.filter((seat) => !seat.bot && seat !== room.me);

/** Those who keep a rated game from starting. @param {Room} room */
function missing(room) {
  return room.info.options.rated ? otherPeople(room).filter((seat) => !(seat.agreed && seat.online)) : [];
}

/** @param {Room} room @returns {Child} */
export function nextStep(room) {
  const { info, me } = room;
  if (isScreen) return null;
  if (!me) return forSpectator(room);
  if (hasForfeited(room))
    return [note("room.seat_forfeited"), button("", say("do.leave"), () => askToLeave(room))];
  if (info.paused) return button(".primary", say("do.resume"), () => room.ask("resume"));
  if (me.stand_in) return button(".primary", say("do.sit"), () => room.ask("join"));
  if (info.status === "playing") return [callBackAbsent(room), replaceAbsent(room)];
  if (info.options.lesson && room.isHost) {
    const real = async () =>
      (await room.ask("configure", { options: { lesson: false } })) && room.ask("start");
    return [h("p.coach", null, say("lesson.done")), button(".primary", say("lesson.real"), real)];
  }
  if (info.status === "waiting") return beforeFirstGame(room);
  return [!room.state.view && lastGame(room), info.quick_match ? afterQuickMatch(room) : afterGame(room)];
}

/** With no clock, a game would wait for ever for somebody who has gone. @param {Room} room */
function replaceAbsent(room) {
  const { info, state } = room;
  const absent = info.seats.find(
    (seat) => !seat.online && !seat.stand_in && state.waiting.includes(seat.seat),
  );
  if (!absent || !room.isHost || info.rated || room.prompt) return null;
  const label = h("span", null, say("web.stand_in_for", { name: h("bdi", null, absent.name) }));
  return button(".sentence", label, () => room.ask("stand_in", { seat: absent.seat }));
}

/** @param {Room} room */
function forSpectator(room) {
  const place = myPlaceInQueue(room);
  const rated = room.info.options.rated && note("room.is_rated");
  if (!place) return [rated, button("", say("do.sit"), () => replaceRoute(`room=${room.code}&sit`, true))];
  // No request leaves only the queue.
  const justWatch = async () => {
    if ((await leaveQuietly(room)) && route.code === room.code) replaceRoute(`room=${room.code}&watch`);
  };
  const queued = h("p", null, say("room.watching"), " ", say("room.queued", { place }));
  return [queued, rated, button("", say("do.stay_watching"), justWatch)];
}

/** For somebody who was seated after it, and so has no view of it. @param {Room} room */
function lastGame({ info }) {
  const winners = (info.winners ?? []).map((name) => h("strong", null, h("bdi", null, name)));
  const won = winners.length > 0 && [say("room.last_winners", { names: listed(winners) }), " "];
  return h("p", null, won, say("web.finished"));
}

/** @param {Room} room */
function startButton(room) {
  const can = room.info.seats.length >= room.info.min_seats && !missing(room).length;
  return button(".primary", say("do.start"), can && (() => room.ask("start")));
}

/** Why a rated game cannot start. The host can go on without somebody who has gone. @param {Room} room */
function whoIsMissing(room) {
  const away = missing(room).filter((seat) => !seat.online);
  const silent = missing(room).filter((seat) => seat.online);
  const { player, name } = away[0] ?? {};
  const remove = h("span", null, say("ask.remove.one_seat", { name: h("bdi", null, name) }), "…");
  return [
    silent.length > 0 && room.info.status === "waiting" && note("room.awaits_agreement", namesOf(silent)),
    away.length > 0 && note("room.awaits_return", namesOf(away)),
    room.isHost && player && button(".sentence", remove, () => showPerson(room, { player, name })),
  ];
}

/** @param {Room} room */
function beforeFirstGame(room) {
  const { info, me } = room;
  // The host gives their word by starting.
  if (info.options.rated && !me?.agreed && !room.isHost) {
    const leave = button(".grow", say("do.leave"), () => askToLeave(room));
    const agree = button(".primary.grow", say("do.agree"), () => room.ask("rematch"));
    return [h("p", null, say("room.ask_agree")), h(".row", null, leave, agree)];
  }
  const rated = info.options.rated && note("room.is_rated");
  const start = room.isHost && startButton(room);
  return missing(room).length ? [whoIsMissing(room), start] : [rated, whoStarts(room), start];
}

/** @param {Room} room */
function whoStarts({ info, isHost }) {
  const host = info.seats.find((seat) => seat.seat === info.host);
  if (isHost) return note(info.seats.length >= info.min_seats ? "room.can_start" : "room.needs_players");
  return host && note("room.host_starts", { name: named(host.seat, host.name) });
}

/** @param {Room} room */
function rematch(room) {
  const { info, me } = room;
  const { rated } = info.options;
  if (!me?.ready) {
    const wishing = otherPeople(room).filter((seat) => seat.ready);
    const turnedRated = rated && !info.rated && !room.state.result?.called_off;
    return [
      wishing.length > 0 &&
        h("p.wants-rematch", null, say("room.wants_rematch", namesOf(wishing), plural(wishing.length))),
      turnedRated && note("room.rematch_is_rated"),
      button(".primary", say("do.rematch", {}, info.game), () => room.ask("rematch")),
    ];
  }
  const late = otherPeople(room).filter((seat) => !seat.ready && (rated ? seat.online : !seat.stand_in));
  return [
    late.length > 0 && note("room.asked_rematch", namesOf(late)),
    room.isHost && !missing(room).length && startButton(room),
  ];
}

/** @param {Room} room */
function afterGame(room) {
  if (room.info.seats.length >= room.info.min_seats) return [whoIsMissing(room), rematch(room)];
  const fill = room.isHost && room.state.view && button(".primary", say("room.fill"), () => showRoom(room));
  return [room.state.view ? note("room.alone") : whoStarts(room), fill];
}

/** A stranger who has gone is not waited for. @param {Room} room */
function afterQuickMatch(room) {
  const hasGone = !room.info.seats.some((seat) => seat !== room.me && seat.online);
  const another = button(hasGone ? ".primary" : "", say("match.another"), quickMatch);
  return [hasGone ? note("match.gone") : rematch(room), another];
}
