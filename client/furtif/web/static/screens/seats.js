// The room between games: how to join it, who sits where, and its options.

import { boardOf } from "../games/boards.js";
import { go } from "../net/route.js";
import { invitation, isUnreachable, session } from "../net/session.js";
import { h, joined } from "../ui/dom.js";
import { notificationOffer } from "../ui/notifications.js";
import { button, choice, copyable, iconButton, named, openDialog, pawn } from "../ui/parts.js";
import { isMuted, personButton, spectators } from "../ui/people.js";
import { counted, has, pick, say, text } from "../ui/texts.js";
import { claimButton } from "./claiming.js";
import { askToLeave } from "./going.js";
import { showSettings } from "./settings.js";
import { nearbyInvitation, tunnelStatus } from "./tunnel.js";

/** @typedef {import("../net/room.js").Room} Room */

/** @param {string} link */
export function qrCode(link) {
  return h("img.qr", {
    src: `qr.svg?link=${encodeURIComponent(link)}`,
    alt: text("web.qr"),
  });
}

/** @param {Room} room */
export function invite(room) {
  const link = invitation(room.code);
  const tunnel = session.welcome?.tunnel;
  // A link that only this machine can open must not be sent while the real one is on its way.
  if (tunnel && isUnreachable()) {
    return h("section.panel.stack", null, h("h2", null, say("web.invite")), tunnelStatus());
  }
  const causes = tunnel === "open" ? ["new_link", "filtered"] : ["loopback", "same_network", "firewall"];
  const advice = causes.map((key) => h("li", null, say(`web.trouble.${key}`)));
  const message = !isUnreachable() && text("web.share.room", { game: say(`game.${room.info.game}`) });
  return h(
    "section.panel.stack",
    null,
    h(
      ".invite",
      null,
      qrCode(link),
      h(
        ".grow",
        null,
        h("h2", null, say("web.invite")),
        h("p.muted", null, say(tunnel === "open" ? "tunnel.open" : "web.scan")),
        h("p.code", null, room.code),
      ),
    ),
    copyable("web.link", link, message),
    room.isHost && isUnreachable() && h("p.warning", null, say("web.unreachable")),
    tunnelStatus(),
    nearbyInvitation(room.code),
    notificationOffer(room),
    h("details", null, h("summary", null, say("web.trouble")), h("ul.prose", null, advice)),
    h("a.button", { href: `?room=${room.code}&screen`, target: "_blank" }, say("web.open_screen")),
  );
}

/** For a TV. @param {Room} room */
export function joinPanel(room) {
  if (session.welcome?.tunnel && isUnreachable()) return h("section.panel.join", null, tunnelStatus());
  return h(
    "section.panel.join",
    null,
    qrCode(invitation(room.code)),
    h("p.code", null, room.code),
    h("p.muted", null, invitation(room.code).replace(/^\w+:..|\/\?.*/g, "")),
  );
}

/** @param {Room} room @param {P.Seat} seat */
function seatRow(room, seat) {
  const { info } = room;
  const playing = info.status === "playing";
  const facts = {
    you: seat === room.me,
    "room.host": seat.seat === info.host,
    "room.program": seat.program,
    "room.away": !seat.online,
    "room.stand_in": seat.stand_in,
    "room.ready": seat.ready && info.status === "over",
    "room.forfeited": playing && seat.forfeited,
    "people.muted": isMuted(seat.player),
  };
  // The host gives their word by starting.
  const isAsked = info.options.rated && info.status === "waiting" && !seat.bot && seat.seat !== info.host;
  const word =
    isAsked &&
    (seat.agreed ? h("span.gain", null, say("room.agreed")) : h("span.harm", null, say("room.not_agreed")));
  const tags = Object.entries(facts).map(([key, holds]) => holds && say(key));
  const bot = seat.bot && say("room.bot", { level: say(`level.${seat.bot}`) });
  const theirs = room.isHost && seat !== room.me && !(playing && info.rated);
  const remove = () => room.ask("remove", { seat: seat.seat });
  const awaited =
    playing && !seat.bot && !seat.stand_in && (!seat.online || room.state.waiting.includes(seat.seat));
  const standIn =
    theirs && awaited && button("", say("web.stand_in"), () => room.ask("stand_in", { seat: seat.seat }));
  return h(
    "li.row",
    { key: seat.seat },
    pawn(seat.seat, seat.name),
    h(
      ".grow",
      null,
      named(seat.seat, seat.name),
      h("p.muted", null, joined([...tags, bot, word], " · ")),
      standIn,
      claimButton(room, seat),
    ),
    info.games > 0 && h("span.wins", null, counted("room.wins", seat.wins)),
    seat.bot ? theirs && !playing && iconButton("close", "do.remove", remove) : personButton(room, seat),
  );
}

/** @param {Room} room */
export function seats(room) {
  const { info } = room;
  const levels = session.welcome?.games?.[info.game]?.levels ?? [];
  const free = info.max_seats - info.seats.length;
  const bots = levels.map((level) =>
    button(
      ".grow",
      ["+ ", say("room.bot", { level: say(`level.${level}`) })],
      () => room.ask("add_bot", { level }),
      { repeats: true },
    ),
  );
  return h(
    "section.panel.stack",
    null,
    h(
      ".row",
      null,
      h("h2.grow", null, say("web.players")),
      h("span.muted", null, `${info.seats.length}/${info.max_seats}`),
    ),
    h(
      "ul.seats",
      null,
      info.seats.map((seat) => seatRow(room, seat)),
    ),
    room.isHost && free > 0 && info.status !== "playing" && h(".row.wrap", null, bots),
    spectators(room),
  );
}

/** @param {Room} room */
export const leaveButton = (room) => button(".harm", say("do.leave"), () => askToLeave(room));

/** @param {Room} room */
export function showRoom(room) {
  const body = () => [
    seats(room),
    boardOf(room)?.extras(room),
    room.info.pack && room.isHost && button("", say("editor.back"), () => go("editor")),
    button("", say("web.settings"), showSettings),
    leaveButton(room),
    invite(room),
    options(room),
  ];
  openDialog(() => [say("do.room"), " · ", room.code], body);
}

/** @param {string} name @param {string | number | boolean} value */
function shown(name, value) {
  if (typeof value === "boolean") return say(value ? "value.yes" : "value.no");
  if (!value) return say("value.none");
  if (name === "timer") return say("seconds", { count: value });
  return [`value.${name}.${value}`, `value.${value}`].filter(has).map((key) => say(key))[0] ?? value;
}

/** @param {Room} room */
export function options(room) {
  const { info } = room;
  const games = session.welcome?.games ?? {};
  const offered = games[info.game]?.packs ?? [];
  const packs = info.pack && offered.length ? [info.pack, ...offered] : offered;
  const may = room.isHost && info.status !== "playing" && !info.quick_match;
  /** @param {string} name */
  const label = (name) => [say(`option.${name}`), h("span.muted", null, " · ", say(`option.${name}.help`))];
  /** @param {string} name */
  const change = (name) =>
    may && ((/** @type {unknown} */ value) => room.ask("configure", { options: { [name]: value } }));
  // A room with a brought pack is never public.
  const menus = Object.entries(games[info.game]?.choices ?? {}).filter(
    ([name]) => !(info.pack && name === "public"),
  );
  const rows = menus.map(([name, choices]) => {
    const values = [...new Set([...choices, info.options[name]])];
    return choice(
      label(name),
      info.options[name],
      values.map((value) => [value, shown(name, value)]),
      change(name),
    );
  });
  return h(
    "section.panel.stack",
    null,
    h("h2", null, say("do.options")),
    choice(
      label("game"),
      info.game,
      Object.keys(games).map((game) => [game, say(`game.${game}`)]),
      may && ((game) => room.ask("configure", { game })),
    ),
    packs.length > 0 &&
      choice(
        label("pack"),
        info.options.pack,
        packs.map((pack) => [pack.id, pick(pack.title)]),
        change("pack"),
      ),
    packs.map((pack) => pack.id === info.options.pack && h("p.muted", null, pick(pack.credit))),
    rows,
  );
}
