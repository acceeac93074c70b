// The ten rooftops: the fighters, the trails of their last moves, and where those crossed.

import { h } from "../../ui/dom.js";
import { say, text } from "../../ui/texts.js";
import { figure, sign } from "./art.js";
import { isOut, SQUARES } from "./picture.js";

/** @typedef {import("./board.js").Table} Table @typedef {import("./picture.js").Pose} Pose */

/** In squares: how far apart fighters stand when they share a roof. */
const ELBOW_ROOM = 0.55;
/** How far from the middle of the first or last roof they can stand, and still be on the table. */
const OVERHANG = 0.2;

/** The pose of a fighter to whom nothing is happening. @param {Table} table @param {number} seat @returns {Pose} */
function restingPose({ room, picture, view, isPresent }, seat) {
  if (isOut(picture.players[seat])) return "down";
  if (isPresent && room.state.result?.winners.includes(seat)) return "win";
  if (picture.fighters.includes(seat)) return picture.toBeat === seat ? "strike" : "guard";
  const isChoosing = isPresent && room.state.waiting.includes(seat) && !view.players[seat].committed;
  return isChoosing ? "crouch" : "stand";
}

/** Somebody who is out stays down until the next moves. @param {Table} table @returns {(number | null)[]} By seat. */
function places({ picture }) {
  const squares = picture.players.map((each) =>
    each.outSince !== null && each.outSince < picture.revealed ? null : each.square,
  );
  return squares.map((square, seat) => {
    if (square === null) return null;
    const sharing = [...squares.keys()].filter((other) => squares[other] === square);
    const spread = (sharing.length - 1) * ELBOW_ROOM;
    const first = Math.min(Math.max(square - spread / 2, 1 - OVERHANG), SQUARES.length + OVERHANG - spread);
    return first + sharing.indexOf(seat) * ELBOW_ROOM;
  });
}

/** They face the way that they leap, or else their nearest foe. @param {Table} table @param {(number | null)[]} at @param {number} seat */
function facesLeft({ picture }, at, seat) {
  const { pose, path } = picture.players[seat];
  if (pose === "dash" && path) return path.end < path.start;
  const foes = picture.fighters.includes(seat) ? picture.fighters : [...at.keys()];
  const gaps = foes.flatMap((foe) => (foe === seat || at[foe] === null ? [] : [at[foe] - (at[seat] ?? 0)]));
  return gaps.sort((a, b) => Math.abs(a) - Math.abs(b))[0] < 0;
}

/** @param {Table} table @param {(number | null)[]} at @param {number} seat */
function fighter(table, at, seat) {
  const { picture, cast, outlook } = table;
  const player = picture.players[seat];
  const pose = player.pose ?? restingPose(table, seat);
  const is = { left: facesLeft(table, at, seat), shadow: player.isShadow && !outlook };
  // Somebody who starts again is drawn anew, so that they drop onto their roof instead of sliding to it.
  const key = `${seat} ${player.wounds - Number(player.pose === "stagger" || isOut(player))}`;
  return h(
    `.fighter.seat${seat}`,
    { key, is, "data-pose": pose, vars: { at: at[seat], momentum: player.path?.momentum ?? 0 } },
    h(
      ".leap",
      null,
      pose === "breathe" && sign("breath"),
      figure(seat, pose),
      pose === "stagger" && sign("slash"),
    ),
    seat === cast.me && h("span.you", null, say("you")),
    outlook?.crosses.includes(seat) && h("span.threatened", null, sign("swords")),
  );
}

/** An arc from one roof to another, under its momentum. @param {number} seat @param {number} start @param {number} end @param {string} kind */
function trail(seat, start, end, kind) {
  const span = Math.abs(end - start);
  const props = {
    key: `${seat} ${start} ${end}`,
    is: { left: end < start },
    vars: { from: Math.min(start, end), span, lane: seat },
  };
  const arc = h(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
    h("path", { d: "M0 100Q50-100 100 100" }),
  );
  return (
    span > 0 &&
    h(
      `.trail.${kind}.seat${seat}`,
      props,
      arc,
      h("span.momentum", null, end < start ? `‹${span}` : `${span}›`),
    )
  );
}

/** What the last moves left behind. @param {Table} table */
function traces({ picture }) {
  const { players, crossings, revealed } = picture;
  /** @param {string} key @param {number} at @param {Parameters<typeof sign>[0]} name */
  const mark = (key, at, name) => h(".mark", { key: `${revealed} ${key} ${name}`, vars: { at } }, sign(name));
  return [
    players.map(({ path }, seat) => path && trail(seat, path.start, path.end, "past")),
    crossings.map(({ seat, other, at, isDodged }) =>
      mark(`${seat} ${other}`, at, isDodged ? "smoke" : "spark"),
    ),
  ];
}

/** Where the picked card would take the player. @param {Table} table */
function ghost({ picture, cast, outlook }) {
  if (!outlook || cast.me === null) return null;
  const from = picture.players[cast.me].square ?? outlook.square;
  const props = {
    is: { left: outlook.square < from, shadow: outlook.stealthy },
    vars: { at: outlook.square },
  };
  return [
    trail(cast.me, from, outlook.square, "ahead"),
    outlook.momentum > 0 && h(".fighter.ghost", props, h(".leap", null, figure(cast.me, "dash"))),
  ];
}

/** @param {Table} table */
export function rooftops(table) {
  const { picture, cast, outlook } = table;
  const at = places(table);
  const where = picture.players.flatMap((each, seat) =>
    each.square && !isOut(each)
      ? [text("web.on_square", { name: cast.names[seat], square: each.square })]
      : [],
  );
  const numbers = SQUARES.map((square) => h("span", { is: { target: outlook?.square === square } }, square));
  return h(
    ".rooftops",
    { role: "img", "aria-label": where.join(", ") },
    h(".houses", null, numbers),
    h(
      ".air",
      null,
      ghost(table) ?? traces(table),
      at.map((place, seat) => place !== null && fighter(table, at, seat)),
    ),
  );
}
