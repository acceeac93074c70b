// A finished game: what the check of its deal found, and the ways to its replay.

import { isScreen, isUnreachable, linkTo } from "../net/session.js";
import { h } from "../ui/dom.js";
import { button, copyable, openDialog } from "../ui/parts.js";
import { listed, say, text } from "../ui/texts.js";

/** @typedef {import("../net/room.js").Room} Room */

const SIGNS = { fair: "✓", partial: "✓", redealt: "⚠", failed: "✗" };

/** @param {string} digest @param {string} game */
export function keepsakes(digest, game) {
  /** @param {string} label @param {string} value @param {string | false} [message] */
  const field = (label, value, message) =>
    h(
      ".field",
      null,
      h("p", null, h("strong", null, say(label)), h("span.muted", null, " · ", say(`${label}.help`))),
      copyable(label, value, message),
    );
  const name = `furtif-${game}-${digest.slice(0, 8)}.json`;
  return [
    field("replay.link", linkTo(`replay=${digest}`), !isUnreachable() && text(`game.${game}`)),
    field("replay.digest", digest),
    h("a.button", { href: `replays/${digest}.json`, download: name }, say("replay.save")),
  ];
}

/** @param {Room} room */
export function afterword(room) {
  const [{ proof, result }, { game, options, rated }] = [room.state, room.info];
  const lostItsRating = options.rated && !rated;
  // Until it ends, nothing else takes the rating from a game in a rated room.
  if (!result) return lostItsRating && !room.isReplay && h("p.warning", null, say("deal.unrated"));
  if (options.lesson) return null;
  const check = proof?.secret === null ? null : room.check;
  const names = check?.leftOut.length ? listed(check.leftOut.map((name) => h("bdi", null, name))) : null;
  const variant = names ? "left_out" : null;
  const label = () => text(`deal.${check?.verdict}`, {}, variant);
  const details = () => [
    h("p", null, say(`deal.${check?.verdict}.why`, {}, variant)),
    names && h("p.warning", null, say("deal.left_out", { names })),
    h("p.muted", null, say("deal.limit")),
    proof && [
      h("p.muted", null, say("deal.seed", { seed: h("code", null, proof.seed) })),
      keepsakes(proof.digest, game),
    ],
  ];
  // A deal that somebody was left out of is drawn as a warning, like one that was made twice.
  const look = names ? "redealt" : check?.verdict;
  const buttons = h(
    ".row.afterword",
    null,
    look &&
      button(`.grow.${look}`, [h("span", { "aria-hidden": true }, SIGNS[look]), label()], () =>
        openDialog(label, details),
      ),
    // In a tab of its own, so that the player keeps their seat for the rematch.
    proof &&
      !isScreen &&
      h("a.button.grow", { href: `?replay=${proof.digest}`, target: "_blank" }, say("do.replay")),
  );
  const why = names && [
    say("deal.left_out", { names }),
    " ",
    say("deal.two_decks"),
    lostItsRating && [" ", say("room.unrated")],
  ];
  return [why && h("p.warning", null, why), buttons];
}
