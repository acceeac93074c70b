// The home page, and the two screens on the way into a room.

import { h, joined } from "./dom.js";
import { exitFrom } from "./exits.js";
import { ladderPanel } from "./ladder.js";
import { myGames, myRooms } from "./mygames.js";
import { button, iconButton, oneField, openDialog } from "./parts.js";
import { openFile } from "./projector.js";
import { card } from "./rest/cards.js";
import { create, enterAs, go, quickMatch, replaceRoute, route } from "./route.js";
import { latest, saved } from "./saved.js";
import { comeInWith, connect, session } from "./session.js";
import { logo, shell, showRules } from "./shell.js";
import { counted, failure, has, say, text } from "./texts.js";

export const brand = () => h("h1.brand.grow", null, logo(), "Furtif");
const NAME = { maxlength: 32, autocomplete: "nickname", autocapitalize: "words" };

/** @param {string} label @param {string} [classes] */
const submit = (label, classes = "") => h(`button${classes}`, { type: "submit" }, say(label));

/** Others are about to see the player's name, so a guest is asked for one. @param {string} title @param {string} label @param {() => unknown} then */
function onceNamed(title, label, then) {
  if (saved.named) return then();
  openDialog(() => say(title), () => oneField("host", "web.name", { ...NAME, autofocus: true }, submit(label, ".primary"), (name) => (connect(name), then())));
}

/** @param {string} game @param {import("./dom.js").Child} art @param {import("./dom.js").Child[]} ways */
function gameTile(game, art, ...ways) {
  return h(
    `section.game.${game}`,
    { "aria-labelledby": game },
    h(".art", { "aria-hidden": true }, art),
    h(".row", null, h(".grow", null, h("h2", { id: game }, say(`game.${game}`)), h("p.muted", null, say(`game.${game}.pitch`))), iconButton("rules", "do.rules", () => showRules(game))),
    h(".ways", null, ways, button("", say("web.invite"), () => onceNamed("web.invite", "do.create", () => create(game, {})))),
  );
}

/** @param {string} game @param {string} code @param {import("./dom.js").Child[]} facts @param {import("./dom.js").Child} buttons */
function roomRow(game, code, facts, buttons) {
  const title = h("strong", null, say(`game.${game}`), " · ", code);
  return h("li.row", { key: code }, h(".grow", null, title, h("p.muted", null, joined(facts, " · "))), buttons);
}

/** @param {string} typed A code, an invitation, or a replay's link. */
function follow(typed) {
  const digest = /\b[0-9a-f]{64}\b/.exec(typed)?.[0];
  go(digest ? `replay=${digest}` : `room=${encodeURIComponent(typed)}`);
}

function replays() {
  const rows = latest("replays").map(({ digest, game, lineup }) =>
    roomRow(game, digest.slice(0, 6), [joined(lineup.map((name) => h("bdi", null, name)), ", ")], button("", say("do.replay"), () => go(`replay=${digest}`))),
  );
  /** @param {{target: HTMLInputElement}} event */
  const onchange = ({ target }) => {
    for (const file of target.files ?? []) openFile(file);
    target.value = "";
  };
  const picker = h("input", { id: "file", type: "file", accept: ".json,application/json", hidden: true, onchange });
  return h("section.panel.stack", null, h("h2", null, say("replay.recent")), rows.length > 0 && h("ul.rooms", null, rows), picker, button("", say("replay.open"), () => document.getElementById("file")?.click()));
}

export function home() {
  const mine = myRooms();
  const open = [...session.listed.values()].reverse().filter((entry) => !mine.some((room) => room.code === entry.room));
  const openRows = open.slice(0, 50).map(({ game, room, host, status, players, bots, max_seats }) =>
    roomRow(game, room, [h("bdi", null, host), `${players}/${max_seats}`, bots ? counted("lobby.bots", bots) : null, say(`status.${status}`)], [
      button("", say("do.watch"), () => go(`room=${room}&watch`)),
      status !== "playing" && players < max_seats && button(".primary", say("do.join"), () => go(`room=${room}`)),
    ]),
  );
  const alone = { bot: true, start: true };
  const rename = (/** @type {Event} */ event) => connect(/** @type {HTMLInputElement} */ (event.target).value.trim() || saved.name);
  const main = h(
    "main.home",
    null,
    myGames(mine),
    gameTile(
      "rest",
      ["7S", "TH", "KD", "AC"].map((each) => card(each)),
      button(".primary", say("web.play_bot"), () => create("rest", { timer: 0 }, alone)),
      button("", say("web.learn"), () => create("rest", { timer: 0, lesson: true }, alone)),
      button("", say("do.quick_match"), () => onceNamed("do.quick_match", "do.confirm", quickMatch)),
    ),
    gameTile(
      "royaumes",
      [["coeur", "🎀"], ["trefle", "🐻"], ["carreau", "🔮"], ["pique", "👸"]].map(([kingdom, emblem]) => h(`.emblem.${kingdom}`, null, emblem)),
      button(".primary", say("do.play_alone"), () => create("royaumes", {}, { start: true })),
      button("", say("web.with_bot"), () => create("royaumes", {}, alone)),
    ),
    h(
      "section.panel.stack",
      null,
      oneField("code", "web.code", { maxlength: 512, autocapitalize: "characters", spellcheck: "false" }, submit("do.join"), follow),
      h(".field", null, h("label", { for: "name" }, say(mine.length ? "web.next_name" : "web.name")), h("input", { id: "name", ...NAME, value: saved.name, onchange: rename })),
    ),
    h("section.panel", null, h("h2", null, say("web.open_rooms")), open.length ? h("ul.rooms", null, openRows) : h("p.muted", null, say("lobby.empty"))),
    ladderPanel(),
    replays(),
  );
  return shell(brand(), null, main);
}

export function askName() {
  const form = oneField("name", "web.name", { ...NAME, autofocus: true }, submit(route.watching ? "do.watch" : "do.sit", ".primary"), enterAs);
  const art = h(".art", { "aria-hidden": true }, ["7S", "TH", "KD", "AC"].map((each) => card(each)));
  return shell(brand(), null, h("main.gate", null, h("section.game.rest", null, art, h("h2", null, say("web.invited")), form)));
}

export function barred() {
  const { code: room } = route;
  // A room that was closed is deleted, so that the server can only say that there is none.
  const code = route.barred === "no_room" && exitFrom(room)?.why === "closed" ? "closed" : route.barred;
  const isOut = ["removed", "banned", "closed"].includes(code);
  const wait = code === "room_full" || code === "in_progress";
  const why = has(`left.${code}`) ? text(`left.${code}`) : failure({ code, message: code });
  const main = h(
    "section.panel.stack",
    null,
    h("h2", null, why),
    wait && button(".primary", say("web.watch_then_sit"), () => go(`room=${encodeURIComponent(room)}&sit`)),
    !wait && !isOut && oneField("code", "web.code", { maxlength: 512 }, submit("do.join"), follow),
    button(wait ? "" : ".primary", say("web.home"), () => go()),
    code === "removed" && button("", say("going.back_in"), () => replaceRoute(`room=${encodeURIComponent(room)}&${route.watching ? "watch" : "sit"}`, true)),
  );
  return shell(brand(), null, h("main.gate", null, main));
}

export function shutOut() {
  const field = { type: "password", maxlength: 200, autocomplete: "current-password", autofocus: true };
  const form = oneField("password", "door.password", field, submit("door.enter", ".primary"), (password) => comeInWith({ password }));
  const main = session.shutOut === "barred" ? h("h2", null, say("error.barred")) : [h("h2", null, say("door.locked")), form];
  return shell(brand(), null, h("main.gate", null, h("section.panel.stack", null, main)));
}

export const connecting = () => shell(brand(), null, h("main.gate", null, h("p.muted", null, say("web.connecting"))));
