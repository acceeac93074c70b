// The home page.

import { create, go, quickMatch } from "../net/route.js";
import { hasDraft, saved } from "../net/saved.js";
import { connect, session } from "../net/session.js";
import { h, joined } from "../ui/dom.js";
import { button, oneField, openDialog } from "../ui/parts.js";
import { rulesButton } from "../ui/rules.js";
import { shell } from "../ui/shell.js";
import { counted, say } from "../ui/texts.js";
import { returningButton } from "./carrying.js";
import { brand, followTyped, NAME_FIELD, poster, submit } from "./gate.js";
import { hasNoHistory, historyPanel, when } from "./history.js";
import { ladderPanel } from "./ladder.js";
import { myGames, myRooms } from "./mygames.js";
import { adventure, practice } from "./practice.js";

/** Others are about to see the player's name, so a guest is asked for one. @param {string} title @param {string} label @param {() => unknown} then */
export function onceNamed(title, label, then) {
  if (saved.named) return then();
  /** @param {string} name */
  const goOn = (name) => {
    connect(name);
    then();
  };
  const form = () =>
    oneField("host", "web.name.first", { ...NAME_FIELD, autofocus: true }, submit(label, ".primary"), goOn);
  openDialog(() => say(title), form);
}

/** @param {string} game @param {import("../ui/dom.js").Child[]} ways */
function gameTile(game, ...ways) {
  const title = h(
    ".grow",
    null,
    h("h2", { id: game }, say(`game.${game}`)),
    h("p", null, say(`game.${game}.pitch`)),
  );
  const invite = button("", say("web.invite"), () =>
    onceNamed("web.invite", "do.create", () => create(game, {})),
  );
  return h(
    `section.game.${game}`,
    { "aria-labelledby": game },
    poster(game),
    h(".row.billing", null, title, rulesButton(game)),
    h(".ways", null, ways, invite),
  );
}

/** @param {string} game @param {string} code @param {import("../ui/dom.js").Child[]} facts @param {import("../ui/dom.js").Child} buttons */
function roomRow(game, code, facts, buttons) {
  const title = h("strong", null, say(`game.${game}`), " · ", code);
  return h(
    "li.row",
    { key: code },
    h(".grow", null, title, h("p.muted", null, joined(facts, " · "))),
    buttons,
  );
}

/** In the operator's browser: the games in progress that it has no seat in. */
function savedHere() {
  const rows = (session.welcome?.saved ?? [])
    .filter(({ room }) => !session.rooms.get(room)?.me)
    .map(({ room, names, played }) => {
      const who = h(
        "strong",
        null,
        joined(
          names.map((name) => h("bdi", null, name)),
          ", ",
        ),
      );
      const open = button(".primary", say("meanwhile.open"), () => go(`room=${room}`));
      return h(
        "li.row",
        { key: room },
        h(".grow", null, who, h("p.muted", null, `${room} · ${when(played)}`)),
        open,
      );
    });
  const help = h("p.muted", null, say("operator.saved.help"));
  return (
    rows.length > 0 &&
    h("section.panel.wide", null, h("h2", null, say("operator.saved")), help, h("ul.rooms", null, rows))
  );
}

export function home() {
  const mine = myRooms();
  const open = [...session.listed.values()]
    .reverse()
    .filter((entry) => !mine.some((room) => room.code === entry.room));
  const openRows = open
    .slice(0, 50)
    .map(({ game, room, host, status, players, bots, max_seats }) =>
      roomRow(
        game,
        room,
        [
          h("bdi", null, host),
          `${players}/${max_seats}`,
          bots ? counted("lobby.bots", bots) : null,
          say(`status.${status}`),
        ],
        [
          button("", say("do.watch"), () => go(`room=${room}&watch`)),
          status !== "playing" &&
            players < max_seats &&
            button(".primary", say("do.join"), () => go(`room=${room}`)),
        ],
      ),
    );
  const alone = { bots: ["normal"], start: true };
  const rename = (/** @type {Event} */ event) =>
    connect(/** @type {HTMLInputElement} */ (event.target).value.trim() || saved.name);
  const main = h(
    "main.home",
    null,
    myGames(mine),
    savedHere(),
    gameTile(
      "rest",
      practice(),
      button("", say("web.learn"), () => create("rest", { timer: 0, lesson: true }, alone)),
      button("", say("do.quick_match"), () => onceNamed("do.quick_match", "do.confirm", quickMatch)),
    ),
    gameTile(
      "royaumes",
      adventure(),
      button("", say(hasDraft() ? "editor.resume" : "editor.enter"), () => go("editor")),
    ),
    h(
      "section.panel.stack",
      null,
      oneField(
        "code",
        "web.code",
        { maxlength: 512, autocapitalize: "characters", spellcheck: "false" },
        submit("do.join"),
        followTyped,
      ),
      h(
        ".field",
        null,
        h("label", { for: "name" }, say(mine.length ? "web.next_name" : "web.name")),
        h("input", {
          id: "name",
          ...NAME_FIELD,
          [saved.named ? "value" : "placeholder"]: saved.name,
          onchange: rename,
        }),
      ),
    ),
    historyPanel(mine.length > 0),
    h(
      "section.panel",
      null,
      h("h2", null, say("web.open_rooms")),
      open.length ? h("ul.rooms", null, openRows) : h("p.muted", null, say("lobby.empty")),
    ),
    ladderPanel(),
  );
  return shell(brand(), !mine.length && hasNoHistory() && returningButton(), main);
}
