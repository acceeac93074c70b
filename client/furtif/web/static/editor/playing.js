// From the draft to a room: what the checker makes of it, and the button that plays it.

import { pledge } from "../net/fairness.js";
import { go } from "../net/route.js";
import { connection, session } from "../net/session.js";
import { leaveQuietly } from "../screens/going.js";
import { onceNamed } from "../screens/home.js";
import { h } from "../ui/dom.js";
import { button, closeDialog, openDialog } from "../ui/parts.js";
import { counted, say } from "../ui/texts.js";
import { badge, checked, checkNow, isChecked, sentence, worstOf } from "./checking.js";
import { draft } from "./draft.js";
import { hint } from "./fields.js";
import { attempt } from "./files.js";
import { openPage, pageName, pageOf } from "./places.js";
import { requestInParts } from "./requests.js";

/** @param {P.PackProblem} problem */
function problemButton(problem) {
  const page = pageOf(problem.path);
  const visit = () => {
    closeDialog();
    openPage(page);
    requestAnimationFrame(() => document.querySelector("main .problem")?.scrollIntoView({ block: "center" }));
  };
  const label = [
    h("bdi", null, pageName(page)),
    h(`span.problem.${problem.severity}`, null, sentence(problem)),
  ];
  return button(".line", label, visit);
}

function showProblems() {
  const body = () => {
    const worst = worstOf(checked.problems);
    const anyway = worst === "flaw" && mayPlay() && button("", say("editor.play.anyway"), openRoom);
    return [hint(`editor.verdict.${worst ?? "none"}`), checked.problems.map(problemButton), anyway];
  };
  openDialog(() => say("editor.problems"), body);
}

export function verdictButton() {
  const { problems } = checked;
  const isKnown = isChecked() || (connection.online && problems.length > 0);
  const verdict = problems.length
    ? [
        badge(problems),
        counted(worstOf(problems) === "note" ? "editor.notes" : "editor.count", problems.length),
      ]
    : h("span.gain", null, "✓ ", say("editor.sound"));
  return button(
    ".grow",
    isKnown ? verdict : h("span.muted", null, say("editor.checking")),
    isKnown && showProblems,
  );
}

const mayPlay = () => session.welcome?.brought_packs !== false;

/** An earlier try that nobody else sits at, and where no game is on, would only pile up under "My games". */
function leaveEarlierTries() {
  for (const room of session.rooms.values()) {
    if (!room.whole || !room.info.pack || room.info.status === "playing") continue;
    if (room.me && room.info.seats.every((seat) => seat.bot || seat === room.me)) leaveQuietly(room);
  }
}

function openRoom() {
  const open = async () => {
    leaveEarlierTries();
    const { room } = await requestInParts("play_pack", JSON.stringify(draft.pack), { pledge: pledge() });
    go(`room=${room}`);
  };
  onceNamed("editor.play", "do.create", () => attempt(open));
}

async function play() {
  let isSound = false;
  await attempt(async () => {
    if (!isChecked()) await checkNow();
    isSound = checked.problems.every((each) => each.severity === "note");
    if (!isSound) showProblems();
  });
  if (isSound) openRoom();
}

export const playButton = () => button(".primary.grow", say("editor.play"), mayPlay() && play);
