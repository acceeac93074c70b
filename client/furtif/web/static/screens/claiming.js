// Asking for one's seat from a browser that the server does not know, and the host's answer.

import { enterAs, go, replaceRoute, route } from "../net/route.js";
import { saved } from "../net/saved.js";
import { isScreen, session } from "../net/session.js";
import { h } from "../ui/dom.js";
import { button, closeDialog, hasDialog, iconButton, named, openDialog, pawn } from "../ui/parts.js";
import { myClaim } from "../ui/people.js";
import { roomTitle, shell } from "../ui/shell.js";
import { listed, say } from "../ui/texts.js";
import { showKey, showReturning } from "./carrying.js";
import { leaveQuietly } from "./going.js";
import { invite } from "./seats.js";

/** @typedef {import("../net/room.js").Room} Room */

const isOperator = () => Boolean(session.welcome?.saved);

/** @param {number} seat @param {string} name */
function claim(seat, name) {
  enterAs(saved.named ? saved.name : name, seat);
}

/** On the way into a room. @param {boolean} isLikely Whether that is what the visitor has come for. */
export function seatsToClaim(isLikely) {
  const buttons = route.claimable.map(({ seat, name }) => {
    const label = [pawn(seat, name), h("span", null, say("claim.i_am", { name: h("bdi", null, name) }))];
    return button(isLikely ? ".primary.sentence" : ".sentence", label, () => claim(seat, name), {
      key: seat,
    });
  });
  const isImmediate = route.claimable.every((each) => each.yours);
  const parts = [
    h("p", null, say("claim.how", {}, isImmediate ? "yours" : route.barred)),
    buttons,
    !isImmediate && button(".quiet.centred", say("key.have"), showReturning),
  ];
  if (!buttons.length) return null;
  return isLikely
    ? parts
    : h("details", null, h("summary", null, say("claim.one_is_mine")), h(".stack", null, parts));
}

/** For a spectator, beside a seat in the list of players. @param {Room} room @param {P.Seat} seat */
export function claimButton(room, { seat, claimable }) {
  return (
    claimable && !room.me && !isScreen && button("", say("claim.mine"), () => room.ask("claim", { seat }))
  );
}

/** @param {Room} room */
export function awaitingHost(room) {
  const { info } = room;
  const { number, seat } = /** @type {P.SeatClaim} */ (myClaim(room));
  const name = info.seats.find((each) => each.seat === seat)?.name ?? "";
  const host = info.seats.find((each) => each.seat === info.host && !each.claimable);
  const values = { name: named(seat, name), host: host && named(host.seat, host.name) };
  const isAnybodyThere = info.seats.some((each) => each.online && !each.bot);
  const cancel = async () => (await leaveQuietly(room)) && replaceRoute(`room=${room.code}`);
  const panel = h(
    "section.panel.stack.centred",
    null,
    h("h2", null, say("claim.waiting", values, !host && "nobody")),
    h("p", null, say("claim.asked", values, !host && !isAnybodyThere && "nobody")),
    h("div", null, h("p.muted", null, say("claim.mark")), h("p.code", null, number)),
    !host && !isAnybodyThere && h("p.muted", null, say("claim.own_server")),
    button("", say("claim.cancel"), cancel),
  );
  return shell(roomTitle(info.game, [room.code]), null, h("main.gate", null, panel));
}

/** @type {Room | null} Where this player was just let in, until the advice that follows is read. */
let letInto = null;

/** On each description of a room. @param {Room} room */
export function noteHandover(room) {
  const { seats, notices } = room.info;
  const mine = seats.find((seat) => seat.player === session.welcome?.player);
  if (notices.some(({ what, name }) => what === "handed_over" && name === mine?.name)) letInto = room;
}

/** The oldest claim that this player can answer, in any of their rooms. It shows in a dialog too: the invitation's is often open. */
export function claimQuestion() {
  const room = [...session.rooms.values()].find(
    (each) => each.whole && each.info.claims?.length && (each.isHost || isOperator()),
  );
  const asked = room?.info.claims?.[0];
  if (!room || !asked || isScreen) return null;
  const { player, seat, number } = asked;
  const name = named(seat, room.info.seats.find((each) => each.seat === seat)?.name);
  const letIn = async () => {
    closeDialog();
    if ((await room.ask("let_in", { player, seat })) && route.code !== room.code) go(`room=${room.code}`);
  };
  return h(
    ".notice.asks",
    { key: player, role: "alert" },
    h(
      "p",
      null,
      h("strong", null, say("claim.question", { name })),
      " ",
      say("claim.check", { name, mark: h("strong", null, number) }),
    ),
    h(
      ".row",
      null,
      button(".grow", say("claim.refuse"), () => room.ask("remove", { player })),
      button(".primary.grow", say("claim.let_in"), letIn),
    ),
  );
}

/** To one who was just let in, until they play: a key would spare them the asking. */
function advice() {
  if (letInto?.sending) letInto = null;
  if (!letInto?.me || letInto.code !== route.code || session.welcome?.has_key) return null;
  const dismiss = () => (letInto = null);
  const getKey = () => {
    dismiss();
    showKey();
  };
  return h(
    ".notice",
    null,
    h(
      ".row",
      null,
      h("p.grow.meanwhile", null, say("claim.done")),
      button("", say("key.get.short"), getKey),
      iconButton("close", "do.close", dismiss),
    ),
  );
}

export const claimNotice = () => (hasDialog() ? null : claimQuestion()) ?? advice();

/** A friend who was here under another address needs today's link. @param {Room} room */
export function callBackAbsent(room) {
  const { info, me, state } = room;
  const isMissed = (/** @type {P.Seat} */ seat) =>
    me?.on_leaving === "kept" || (!room.prompt && state.waiting.includes(seat.seat));
  const absent = info.seats.filter((seat) => seat.claimable && !seat.stand_in && isMissed(seat));
  if (!me || !absent.length || info.claims?.length) return null;
  const names = listed(absent.map((seat) => h("bdi", null, seat.name)));
  const body = () => [h("p", null, say("claim.send.how")), invite(room)];
  const title = () => say("claim.send", { names });
  return button(".sentence", h("span", null, title()), () => openDialog(title, body));
}
