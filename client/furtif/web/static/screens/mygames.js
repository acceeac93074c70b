// The home page's list of the rooms where the player has a seat or waits for one, and what happens there meanwhile.

import { boardOf } from "../games/boards.js";
import { go } from "../net/route.js";
import { latest, save, saved } from "../net/saved.js";
import { session } from "../net/session.js";
import { h, joined } from "../ui/dom.js";
import { button, icon } from "../ui/parts.js";
import { myPlaceInQueue } from "../ui/people.js";
import { hasForfeited, isAtStake } from "../ui/stakes.js";
import { language, pick, say, text } from "../ui/texts.js";
import { askToDelete, askToLeave, whileAway } from "./going.js";

/** @typedef {import("../net/room.js").Room} Room */

export function myRooms() {
  return [...session.rooms.values()].filter((room) => room.whole && (room.me || myPlaceInQueue(room)));
}

const HOUR_MS = 3_600_000;
const MOST_DATES = 100;

/** On each state, to tell saved adventures apart by the day that they were last played. @param {Room} room */
export function noteDate({ code, me, state }) {
  const isNoted = Date.now() - (saved.played[code] ?? 0) < HOUR_MS;
  if (me?.on_leaving !== "kept" || !state.events.length || isNoted) return;
  const others = Object.entries(latest("played")).slice(-MOST_DATES);
  save({ played: { ...Object.fromEntries(others.filter(([each]) => each !== code)), [code]: Date.now() } });
}

/** How far an adventure has got, and when. @param {Room} room */
function progress({ code, info, state: { view } }) {
  if (!view && info.pack && info.pack.id === info.options.pack) return h("p", null, pick(info.pack.title));
  if (view?.game !== "royaumes") return null;
  const { story, kingdom, fragments, kingdoms = [] } = view;
  const day =
    saved.played[code] && new Date(saved.played[code]).toLocaleDateString(language, { dateStyle: "medium" });
  const chapter = `${pick(kingdom.name)} (${Math.min(fragments + 1, kingdoms.length)}/${kingdoms.length})`;
  return h("p.meanwhile", null, joined([h("strong", null, pick(story.title)), chapter, day], " · "));
}

/** @param {Room} room @returns {import("../ui/dom.js").Child} */
function meanwhile(room) {
  const { info, me } = room;
  if (!me) return say("room.queued", { place: myPlaceInQueue(room) });
  if (room.state.result) return boardOf(room)?.verdict(room);
  if (hasForfeited(room)) return say("verdict.forfeited.you");
  if (isAtStake(room)) return say("meanwhile.rated");
  if (me.online) return say(room.prompt ? "web.your_turn" : `status.${info.status}`); // in another tab
  if (me.stand_in) return say("meanwhile.bot_plays");
  if (info.status === "playing") return say(`meanwhile.${whileAway(room)}`);
  if (info.quick_match) return say("meanwhile.seeking");
  const hasGuests = info.seats.some((seat) => !seat.bot && seat !== me);
  return say(room.isHost && hasGuests && info.status === "waiting" ? "meanwhile.host" : "meanwhile.free");
}

/** @param {Room} room */
function row(room) {
  const { code, info } = room;
  const isKept = room.me?.on_leaving === "kept";
  const label = text(isKept ? "going.delete" : "do.leave");
  const drop = () => (isKept ? askToDelete(room) : askToLeave(room));
  const names = info.seats.map((seat) => h("bdi", null, seat.name));
  const title = h("strong", null, say(`game.${info.game}`));
  const resume = say(room.state.result ? "meanwhile.open" : "do.resume");
  return h(
    "li",
    { key: code },
    h(
      ".row",
      null,
      h(".grow", null, title, h("p.muted", null, joined([code, joined(names, ", ")], " · "))),
      button(".primary", resume, () => go(`room=${code}`)),
      button(".bare", icon(isKept ? "bin" : "leave"), drop, { "aria-label": label, title: label }),
    ),
    progress(room),
    h("p.meanwhile", null, meanwhile(room)),
  );
}

/** @param {Room[]} rooms */
export function myGames(rooms) {
  const list = h("ul.rooms", null, rooms.map(row));
  return rooms.length > 0 && h("section.panel.wide", null, h("h2", null, say("web.my_games")), list);
}
