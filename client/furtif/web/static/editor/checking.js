// What the server's checker last said of the draft. The page holds no rules of its own.

import { connection } from "../net/session.js";
import { Refused } from "../net/socket.js";
import { h, redraw } from "../ui/dom.js";
import { language, pick } from "../ui/texts.js";
import { draft, KINGDOMS } from "./draft.js";
import { requestInParts } from "./requests.js";

/** @typedef {import("./draft.js").Path} Path */

const PAUSE_IN_TYPING = 300;
const AFTER_A_REFUSAL = 3000;

/** @returns {{problems: P.PackProblem[], preview: P.PackPreview}} */
const nothing = () => ({ problems: [], preview: { cards: {}, gear: {}, labels: {} } });

export const checked = { ...nothing(), revision: -1, generation: -1 };

let timer = 0;
let timedRevision = -1;
let isAsking = false;

export const isChecked = () => checked.revision === draft.revision;

/** On each drawing. One check is under way at most. */
export function checkIfNeeded() {
  if (checked.generation !== draft.generation)
    Object.assign(checked, nothing(), { generation: draft.generation });
  if (!draft.pack || isChecked() || isAsking || timedRevision === draft.revision || !connection.online)
    return;
  clearTimeout(timer);
  timedRevision = draft.revision;
  timer = setTimeout(check, PAUSE_IN_TYPING);
}

export async function checkNow() {
  const { revision, generation, pack } = draft;
  const { problems = [], preview } = await requestInParts("check_pack", JSON.stringify(pack));
  if (generation === draft.generation)
    Object.assign(checked, { revision, problems, preview: laidOver(checked.preview, preview) });
}

async function check() {
  isAsking = true;
  try {
    if (!isChecked() && connection.online) await checkNow();
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    await new Promise((resolve) => setTimeout(resolve, AFTER_A_REFUSAL));
  }
  [isAsking, timedRevision] = [false, -1];
  redraw();
}

/** What a mistake keeps from being drawn stays as it last was. @param {P.PackPreview} old @param {P.PackPreview | null} [fresh] */
function laidOver(old, fresh) {
  const cards = KINGDOMS.map((each) => [each, { ...old.cards[each], ...fresh?.cards[each] }]);
  return {
    cards: Object.fromEntries(cards),
    gear: { ...old.gear, ...fresh?.gear },
    labels: { ...old.labels, ...fresh?.labels },
  };
}

/** @param {Path} path */
export const problemsUnder = (path) =>
  checked.problems.filter((problem) => path.every((key, index) => problem.path[index] === key));

/** @param {P.PackProblem[]} problems */
export const worstOf = (problems) =>
  ["mistake", "flaw", "note"].find((severity) => problems.some((each) => each.severity === severity));

/** @param {P.PackProblem} problem */
export function sentence({ cause }) {
  const words = pick(cause);
  return words[0].toLocaleUpperCase(language) + words.slice(1) + (/[.?]$/.test(words) ? "" : ".");
}

/** @type {Set<P.PackProblem>} */
const shown = new Set();

export const startDrawing = () => shown.clear();

/**
 * The problems under a path that no field has shown yet. So a group, drawn after its fields, gets the rest.
 * @param {P.PackProblem[]} problems @param {string} [id]
 */
export function remarks(problems, id) {
  const left = problems.filter((each) => !shown.has(each));
  for (const each of left) shown.add(each);
  const lines = new Map(left.map((each) => [sentence(each), each.severity]));
  const told = [...lines].map(([words, severity]) => h(`p.problem.${severity}`, { key: words }, words));
  return h(".problems", { id, "aria-live": "polite" }, told);
}

/** A mark on what leads to problems. @param {P.PackProblem[]} problems */
export function badge(problems) {
  const worst = worstOf(problems);
  return worst && h(`span.badge.${worst}`, { "aria-hidden": true }, worst === "note" ? "i" : "!");
}
