// The screens on the way into a room: the invitation, a refusal, and the server's password.

import { exitFrom } from "../net/exits.js";
import { enterAs, go, replaceRoute, route } from "../net/route.js";
import { comeInWith, session } from "../net/session.js";
import { h, joined } from "../ui/dom.js";
import { button, oneField } from "../ui/parts.js";
import { logo, shell } from "../ui/shell.js";
import { failure, has, pick, say, text } from "../ui/texts.js";
import { returningButton } from "./carrying.js";
import { seatsToClaim } from "./claiming.js";

export const NAME_FIELD = { maxlength: 32, autocomplete: "nickname", autocapitalize: "words" };

export const brand = () => h("h1.brand.grow", null, logo(), "Furtif");

/** @param {string} game */
export const poster = (game) =>
  h("img.poster", { src: new URL(`art/${game}.svg`, import.meta.url).href, alt: "" });

/** @param {string} label @param {string} [classes] */
export const submit = (label, classes = "") => h(`button${classes}`, { type: "submit" }, say(label));

/** @param {string} typed A code, an invitation, or a replay's link. */
export function followTyped(typed) {
  const digest = /\b[0-9a-f]{64}\b/.exec(typed)?.[0];
  go(digest ? `replay=${digest}` : `room=${encodeURIComponent(typed)}`);
}

/** @param {P.PackOffer} pack */
export const broughtPack = ({ title, credit }) =>
  h(
    "div",
    null,
    h("h2", null, h("cite", null, pick(title))),
    h("p.muted", null, pick(credit) || say("pack.brought")),
  );

export function askName() {
  if (!route.invitation) return connecting();
  const { game, host, players, max_seats, status, pack } = route.invitation;
  // With no seat to be had, whoever opens the link is most likely one of those who are missing.
  const isReturn =
    route.claimable.length > 0 && !route.watching && (status === "playing" || players >= max_seats);
  const form = oneField(
    "name",
    isReturn ? "claim.somebody_else" : "web.name",
    { ...NAME_FIELD, autofocus: !isReturn },
    isReturn ? submit("do.watch") : submit(route.watching ? "do.watch" : "do.sit", ".primary"),
    (name) => {
      if (isReturn) replaceRoute(`room=${encodeURIComponent(route.code)}&sit`);
      enterAs(name);
    },
  );
  const title = say(
    "web.invited",
    { host: h("bdi", null, host), game: say(`game.${game}`) },
    route.watching && "watching",
  );
  const facts = joined(
    [
      !pack && say(`game.${game}.pitch`),
      say("web.seats_taken", { players, max_seats }),
      status === "playing" && say("status.playing"),
    ],
    " · ",
  );
  const body = h(
    ".stack",
    null,
    h(
      "h2",
      null,
      isReturn ? say("claim.title", { game: say(`game.${game}`) }) : host ? title : say(`game.${game}`),
    ),
    pack && broughtPack(pack),
    isReturn ? [seatsToClaim(true), form] : [h("p.muted", null, facts), form, seatsToClaim(false)],
  );
  const main = h("main.gate", null, h(`section.game.${game}`, null, poster(game), body));
  return shell(brand(), !isReturn && returningButton(), main);
}

/** @type {Record<string, string>} By an exit's cause: the refusal that `join` gives, which says less. */
const TOLD_AS = { closed: "no_room", refused: "removed", replaced: "removed" };

export function barred() {
  const { code: room } = route;
  const exit = exitFrom(room)?.why ?? "";
  const code = TOLD_AS[exit] === route.barred ? exit : route.barred;
  const isOut = ["removed", "banned", "closed", "refused", "replaced"].includes(code);
  const wait = ["room_full", "in_progress", "cannot_claim"].includes(code);
  const claims = (wait || isOut) && route.claimable.length > 0 && seatsToClaim(true);
  const why = has(`left.${code}`) ? text(`left.${code}`) : failure({ code, message: code });
  const main = h(
    "section.panel.stack",
    null,
    h("h2", null, why),
    claims,
    wait &&
      button(claims ? "" : ".primary", say("web.watch_then_sit"), () =>
        go(`room=${encodeURIComponent(room)}&sit`),
      ),
    !wait && !isOut && oneField("code", "web.code", { maxlength: 512 }, submit("do.join"), followTyped),
    button(wait || claims ? "" : ".primary", say("web.home"), () => go()),
    code === "removed" &&
      button("", say("going.back_in"), () =>
        replaceRoute(`room=${encodeURIComponent(room)}&${route.watching ? "watch" : "sit"}`, true),
      ),
  );
  return shell(brand(), null, h("main.gate", null, main));
}

export function shutOut() {
  const field = { type: "password", maxlength: 200, autocomplete: "current-password", autofocus: true };
  const form = oneField("password", "door.password", field, submit("door.enter", ".primary"), (password) =>
    comeInWith({ password }),
  );
  const main =
    session.shutOut === "barred"
      ? h("h2", null, say("error.barred"))
      : [h("h2", null, say("door.locked")), form];
  return shell(brand(), null, h("main.gate", null, h("section.panel.stack", null, main)));
}

export const connecting = () =>
  shell(brand(), null, h("main.gate", null, h("p.muted", null, say("web.connecting"))));

/** In place of a game whose files are not there. @param {"loading" | "failed"} why */
export function notLoaded(why) {
  if (why === "loading") return connecting();
  const again = button(".primary", say("web.reload"), () => location.reload());
  return shell(
    brand(),
    null,
    h("main.gate", null, h("section.panel.stack", null, h("h2", null, say("web.not_loaded")), again)),
  );
}
