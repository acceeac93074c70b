// From the draft to a room: what the checker makes of it, and the button that plays it.

import { pledge } from "../net/fairness.js";
import { go } from "../net/route.js";
import { connection, session } from "../net/session.js";
import { leaveQuietly } from "../screens/going.js";
import { onceNamed } from "../screens/home.js";
import { h, joined } from "../ui/dom.js";
import { button, closeDialog, openDialog } from "../ui/parts.js";
import { counted, say } from "../ui/texts.js";
import { badge, checked, checkNow, isChecked, sentence, worstOf } from "./checking.js";
import { draft } from "./draft.js";
import { hint } from "./fields.js";
import { attempt } from "./files.js";
import { openPage, pageName, pageOf } from "./places.js";
import { requestInParts } from "./requests.js";

/** @type {Record<string, string>} By key: the fields whose problems do not say what they are about. */
const FIELDS = {
  title: "editor.card_title",
  name: "editor.name",
  text: "editor.text",
  label: "editor.label",
  emblem: "editor.emblem",
  choose: "editor.box.choose",
};

/** @param {P.PackProblem} problem */
function whereIs({ path }) {
  const option =
    path[3] === "choices" &&
    path.length > 4 &&
    say("editor.option.numbered", { number: Number(path[4]) + 1 });
  const field = FIELDS[String(path.filter((key) => key !== "en" && key !== "fr").at(-1))];
  return joined([option, field && say(field)], " · ");
}

/** @param {P.PackProblem} problem */
function problemButton(problem) {
  const page = pageOf(problem.path);
  const visit = () => {
    closeDialog();
    openPage(page);
    requestAnimationFrame(() => {
      document.querySelector("main .problem")?.scrollIntoView({ block: "center" });
      const field = document.querySelector('main [aria-invalid="true"]');
      if (field instanceof HTMLElement) field.focus({ preventScroll: true });
    });
  };
  const label = [
    h("bdi", null, pageName(page)),
    h("span.muted", null, whereIs(problem)),
    h(`span.problem.${problem.severity}`, null, sentence(problem)),
  ];
  return button(".line", label, visit);
}

/** A text that is the same in both languages has each of its problems twice. */
function distinctProblems() {
  const keyOf = (/** @type {P.PackProblem} */ { path, cause }) =>
    JSON.stringify([path.filter((key) => key !== "en" && key !== "fr"), cause]);
  return [...new Map(checked.problems.map((each) => [keyOf(each), each])).values()];
}

function showProblems() {
  const body = () => {
    const worst = worstOf(checked.problems);
    const anyway = worst === "flaw" && mayPlay() && button("", say("editor.play.anyway"), openRoom);
    return [hint(`editor.verdict.${worst ?? "none"}`), distinctProblems().map(problemButton), anyway];
  };
  openDialog(() => say("editor.problems"), body);
}

export function verdictButton() {
  const problems = distinctProblems();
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
