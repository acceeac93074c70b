// A replay's screen.

import { loadBoard } from "../games/boards.js";
import { go, playOn, route } from "../net/route.js";
import { h } from "../ui/dom.js";
import { drawerButton } from "../ui/drawer.js";
import { interruptedVerdict } from "../ui/endings.js";
import { button, Cast, icon, iconButton, openDialog, pawn } from "../ui/parts.js";
import { rulesButton } from "../ui/rules.js";
import { alerts, roomTitle, shell } from "../ui/shell.js";
import { stageOf } from "../ui/staging.js";
import { failure, say, text } from "../ui/texts.js";
import { brand, connecting, notLoaded } from "./gate.js";
import { Projector } from "./projector.js";
import { keepsakes } from "./proof.js";
import { tableWith } from "./table.js";

/** @type {Projector | null} */
let projector = null;

/** The one that the address names, if it names one. */
export function currentProjector() {
  if (projector?.digest !== route.replay) {
    projector?.stop();
    projector?.room.dropStage();
    projector = route.replay ? new Projector(route.replay) : null;
  }
  return projector;
}

addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
  if (
    !projector ||
    !by ||
    event.altKey ||
    event.metaKey ||
    event.target instanceof HTMLInputElement ||
    event.target instanceof HTMLSelectElement ||
    document.querySelector("dialog")
  )
    return;
  event.preventDefault();
  projector.goTo(projector.step + by);
});

/** @param {Projector} shown @param {P.Reel} reel */
function transport(shown, { steps }) {
  const { step } = shown;
  const slider = {
    type: "range",
    min: 0,
    max: steps,
    "aria-label": text("replay.scrub"),
    oninput: (/** @type {{target: HTMLInputElement}} */ { target }) => shown.goTo(target.valueAsNumber),
    after: (/** @type {HTMLInputElement} */ input) => (input.valueAsNumber = step),
  };
  const toggle = () => (shown.playing ? shown.stop() : shown.play());
  return h(
    ".row.transport",
    null,
    button(".bare", icon(shown.playing ? "pause" : "play"), toggle, {
      "aria-label": text(shown.playing ? "do.pause" : "replay.play"),
    }),
    h("input.grow", slider),
    iconButton("previous", "replay.previous", () => shown.goTo(step - 1), true),
    h("span.muted", null, `${step}/${steps}`),
    iconButton("next", "replay.next", () => shown.goTo(step + 1), true),
  );
}

/** @param {Projector} shown @param {P.Reel} reel */
function eyes(shown, { lineup }) {
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = ({ target }) => shown.lookThrough(target.selectedIndex ? target.selectedIndex - 1 : null);
  const options = [say("replay.all_hands"), ...lineup.map((name) => [say("replay.eyes"), " ", name])];
  return h(
    "select",
    { "aria-label": text("replay.eyes"), onchange },
    options.map((label) => h("option", null, label)),
  );
}

/** @param {Projector} shown @param {P.Reel} reel */
function takeOver(shown, { lineup }) {
  const { digest, step, seat, room } = shown;
  shown.stop();
  if (seat !== null || lineup.length === 1) return playOn(digest, step, seat ?? 0);
  const seats = () =>
    lineup.map((name, each) =>
      button("", [pawn(each, name), new Cast(room).name(each)], () => playOn(digest, step, each)),
    );
  openDialog(() => say("replay.as_whom"), seats);
}

/** @param {Projector} shown */
export function replay(shown) {
  const { reel, frame, room, refusal } = shown;
  if (refusal)
    return shell(
      brand(),
      null,
      h(
        "main.gate",
        null,
        h(
          "section.panel.stack",
          null,
          h("h2", null, failure(refusal)),
          button(".primary", say("web.home"), () => go()),
        ),
      ),
    );
  if (!reel || !frame) return connecting();
  const board = loadBoard(reel.game);
  if (typeof board !== "object") return notLoaded(board);
  stageOf(room);
  const hands = board.hands(room, frame);
  const dock = h(
    "section.dock.replay",
    { "aria-label": text("do.replay") },
    alerts(),
    room.state.result &&
      !room.stage?.isPlaying &&
      (!hands || interruptedVerdict(room)) &&
      h("h2", null, board.verdict(room)),
    hands,
    transport(shown, reel),
    h(
      ".row",
      null,
      hands && eyes(shown, reel),
      button(".primary.grow", say("replay.play_on"), !room.state.result && (() => takeOver(shown, reel))),
    ),
  );
  const tools = [
    drawerButton(room),
    iconButton("share", "replay.share", () =>
      openDialog(
        () => say("replay.share"),
        () => keepsakes(shown.digest, reel.game),
      ),
    ),
    rulesButton(reel.game, reel.options),
  ];
  return shell(roomTitle(reel.game, board.facts(room)), tools, tableWith(room, board, dock), true);
}
