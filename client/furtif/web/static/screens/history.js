// The player's finished games, and their record with each friend.

import { go } from "../net/route.js";
import { latest } from "../net/saved.js";
import { ask, session } from "../net/session.js";
import { h, joined, redraw } from "../ui/dom.js";
import { button, choice, openDialog } from "../ui/parts.js";
import { counted, language, listed, say } from "../ui/texts.js";
import { showKey } from "./carrying.js";
import { openFile } from "./projector.js";

/** @typedef {import("../ui/dom.js").Child} Child */

const SHOWN_AT_HOME = 3;
const DAY_MS = 86_400_000;

/** @type {{player?: string | null, games: P.PastGame[], records: P.HeadToHead[], more: boolean, partial: boolean}} */
let history = { games: [], records: [], more: false, partial: false };

/** A browser that has just become somebody else shows nothing of who it was. */
const isLoaded = () => Boolean(history.player) && history.player === session.welcome?.player;

export const hasNoHistory = () => isLoaded() && !history.games.length;

/** @param {string} [before] For the next page. */
export async function fetchHistory(before) {
  const reply = await ask("history", { before }, before ? [] : "all");
  // The button may have been tapped twice, or the first page fetched again meanwhile.
  if (!reply || (before && history.games.at(-1)?.digest !== before)) return;
  const games = /** @type {P.PastGame[]} */ (reply.games);
  history = {
    player: session.welcome?.player,
    games: before ? [...history.games, ...games] : games,
    records: reply.records ?? history.records,
    more: Boolean(reply.more),
    partial: Boolean(reply.partial),
  };
  redraw();
}

/** "Yesterday 21:40", or the date. @param {number} unixTime */
export function when(unixTime) {
  const date = new Date(1000 * unixTime);
  const days = Math.round((new Date(date).setHours(0, 0, 0, 0) - new Date().setHours(0, 0, 0, 0)) / DAY_MS);
  if (days !== 0 && days !== -1) return date.toLocaleDateString(language, { dateStyle: "medium" });
  const day = new Intl.RelativeTimeFormat(language, { numeric: "auto" }).format(days, "day");
  return `${day} ${date.toLocaleTimeString(language, { timeStyle: "short" })}`;
}

/** @param {string} digest @param {Child} title @param {Child[]} lines */
function row(digest, title, ...lines) {
  const facts = lines.map((line) => h("p.muted", null, line));
  const replay = button("", say("do.replay"), () => go(`replay=${digest}`));
  return h("li.row", { key: digest }, h(".grow", null, h("p", null, title), facts), replay);
}

/** @param {P.PastGame} game */
function gameRow({ digest, game, ended, seat, seats, outcome, rated, change }) {
  const others = seats
    .filter((_, index) => index !== seat)
    .map(({ name, bot, left }) => [
      h("bdi", null, name),
      bot && [" (", say("room.bot", { level: say(`level.${bot}`) }), ")"],
      left && [" (", say("history.bot_finished"), ")"],
    ]);
  const tone = outcome === "won" ? ".gain" : outcome === "lost" || outcome === "forfeited" ? ".harm" : "";
  const moved = change !== null && `${change < 0 ? "−" : "+"}${Math.abs(change)}`;
  const rating = moved ? say("history.change", { change: moved }) : rated && say("room.rated");
  const company = others.length ? say("history.with", { names: listed(others) }, game) : say("history.alone");
  const title = [h(`strong${tone}`, null, say(`history.${outcome}`)), " ", company];
  return row(digest, title, joined([say(`game.${game}`), when(ended), rating], " · "));
}

/** What the first release noted in this browser, where the server's history lacks it. */
function earlierRows() {
  const isListed = (/** @type {string} */ digest) => history.games.some((each) => each.digest === digest);
  const earlier = history.more ? [] : latest("replays").filter(({ digest }) => !isListed(digest));
  return earlier.map(({ digest, game, lineup }) =>
    row(digest, listed(lineup.map((name) => h("bdi", null, name))), say(`game.${game}`)),
  );
}

/** @param {P.HeadToHead} record */
function recordRow({ player, name, game, games, won, lost, shared }) {
  const values = {
    name: h("bdi", null, name),
    won: h("strong", null, won),
    lost: h("strong", null, lost),
    shared: h("strong", null, shared),
  };
  return h(
    "li.row",
    { key: `${player} ${game}` },
    h(
      ".grow",
      null,
      h("strong", null, values.name),
      h("p.muted", null, say(`game.${game}`), " · ", counted("history.games", games)),
    ),
    h("span.record", null, say("history.record", values, game)),
  );
}

const indexing = () => history.partial && h("p.muted", null, say("history.partial"));

function showAll(tab = "games") {
  /** @type {[string, Child][]} */
  const tabs = ["games", "friends"].map((each) => [each, say(`history.tab.${each}`)]);
  const older = () => fetchHistory(history.games.at(-1)?.digest);
  const games = () => [
    h("ul.rooms", null, history.games.map(gameRow), earlierRows()),
    history.more && button("", say("history.older"), older),
    indexing(),
  ];
  const body = () => [
    history.records.length > 0 &&
      choice(h("span.unseen", null, say("history.title")), tab, tabs, (chosen) => (tab = chosen)),
    tab === "games" ? games() : h("ul.rooms", null, history.records.map(recordRow)),
  ];
  openDialog(() => say("history.title"), body);
}

function filePicker() {
  /** @param {{target: HTMLInputElement}} event */
  const onchange = ({ target }) => {
    for (const file of target.files ?? []) openFile(file);
    target.value = "";
  };
  return [
    h("input", { id: "file", type: "file", accept: ".json,application/json", hidden: true, onchange }),
    button(".quiet.centred", say("replay.open"), () => document.getElementById("file")?.click()),
  ];
}

/** @param {boolean} hasRooms */
export function historyPanel(hasRooms) {
  const rows = isLoaded()
    ? [...history.games.slice(0, SHOWN_AT_HOME + 1).map(gameRow), ...earlierRows()]
    : [];
  const ways = [
    rows.length > SHOWN_AT_HOME && button(".grow", say("history.all"), () => showAll()),
    isLoaded() &&
      history.records.length > 0 &&
      button(".grow", say("history.tab.friends"), () => showAll("friends")),
  ];
  const needsKey = (rows.length > 0 || hasRooms) && !session.welcome?.has_key;
  return h(
    "section.panel.stack",
    null,
    h("h2", null, say("history.title")),
    rows.length
      ? h("ul.rooms", null, rows.slice(0, SHOWN_AT_HOME))
      : h("p.muted", null, say("history.empty")),
    indexing(),
    ways.some(Boolean) && h(".row", null, ways),
    needsKey &&
      h(
        ".coach.row.with-button",
        null,
        h("p.grow", null, say("key.pitch")),
        button("", say("key.get.short"), showKey),
      ),
    filePicker(),
  );
}
