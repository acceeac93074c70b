// What a page says of a shared server's tunnel: that its link is on its way, is down, or has changed.

import { route } from "../net/route.js";
import { invitation, isScreen, isTunnelled, session } from "../net/session.js";
import { h } from "../ui/dom.js";
import { button, copyable, iconButton, openDialog } from "../ui/parts.js";
import { say } from "../ui/texts.js";
import { invite, qrCode } from "./seats.js";

/** Why friends far away have no link, if they have none. */
export function tunnelStatus() {
  const status = session.welcome?.tunnel;
  const kind = status === "down" ? "p.warning" : "p.muted";
  return status && status !== "open" && h(kind, { role: "status" }, say(`tunnel.${status}`));
}

/** The public link works for everybody. This one spares the people in the room the detour. @param {string} code */
export function nearbyInvitation(code) {
  const { lan_url, public_url } = session.welcome ?? {};
  if (!lan_url || !public_url) return null;
  const link = `${lan_url}/?room=${code}`;
  return h(
    "details.nearby",
    null,
    h("summary", null, say("tunnel.nearby")),
    h(
      ".stack",
      null,
      h(".invite", null, qrCode(link), h("p.muted.grow", null, say("tunnel.nearby.help"))),
      copyable("tunnel.nearby.link", link),
    ),
  );
}

/** For those who can pass the new link on: whoever came by the old one may be cut off. */
export function linkChanged() {
  const room = session.rooms.get(route.code);
  if (!session.hasNewLink || !session.welcome?.public_url || !room?.whole || isScreen || isTunnelled()) {
    return null;
  }
  const dismiss = () => (session.hasNewLink = false);
  const show = () => {
    dismiss();
    openDialog(
      () => say("tunnel.new_link"),
      () => invite(room),
    );
  };
  return h(
    "p.banner.row.new-link",
    null,
    h("span.grow", null, say("tunnel.moved")),
    button("", say("tunnel.new_link"), show),
    iconButton("close", "do.close", dismiss),
  );
}

/** For a page that came through the tunnel and has lost it. */
export function wayBack() {
  const link = session.welcome?.public_url;
  if (!isTunnelled()) return null;
  if (!link || link === location.origin) return [" ", say("tunnel.lost")];
  const href = route.code ? invitation(encodeURIComponent(route.code)) : link;
  return [" ", say("tunnel.left_behind"), " ", h("a.button", { href }, say("tunnel.follow"))];
}
