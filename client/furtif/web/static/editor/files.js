// Starting, opening and saving. The server reads and writes the files, as it does for the command.

import { complain, connection, session } from "../net/session.js";
import { Refused } from "../net/socket.js";
import { h, redraw } from "../ui/dom.js";
import { button, closeDialog, openDialog } from "../ui/parts.js";
import { say, text } from "../ui/texts.js";
import { sentence } from "./checking.js";
import { draft, inWords, newId, replaceDraft } from "./draft.js";
import { hint } from "./fields.js";
import { turnTo } from "./places.js";
import { requestInParts } from "./requests.js";

/** @typedef {import("./draft.js").Table} Table */

/** One byte more than a pack may have, so that the checker says why a larger file is refused. */
const MOST_BYTES_SENT = 512 * 1024 + 1;

const blank = () => ({
  format: 2,
  title: text("editor.untitled"),
  start_items: ["message"],
  solo: { start: 7, max: 10 },
  duo: { start: 5, max: 8 },
  items: { message: { name: { en: "Royal message", fr: "Message royal" } } },
  coeur: {},
});

let isBusy = false;
/** The last file that was saved, and the revision that it holds. */
let lastSaved = { name: "", revision: -1 };

/** A second tap meanwhile does nothing, and a refusal is shown. @param {() => Promise<unknown>} work */
export async function attempt(work) {
  if (isBusy) return;
  [isBusy, session.complaint] = [true, ""];
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    complain(error);
  } finally {
    isBusy = false;
    redraw();
  }
}

const waitingLine = () => h("p.muted.busy", { role: "status" }, isBusy && say("editor.busy"));

async function save() {
  const { pack, revision } = draft;
  const { file } = await requestInParts("write_pack", JSON.stringify(pack));
  const href = URL.createObjectURL(new Blob([file ?? ""], { type: "application/toml" }));
  const download = `${newId(inWords(pack?.title) || text("editor.untitled"), [])}.toml`;
  Object.assign(document.createElement("a"), { href, download }).click();
  lastSaved = { name: download, revision };
}

export const saveButton = () => button(".primary", say("editor.save"), () => attempt(save));

const savedLine = () =>
  h(
    "p.gain.busy",
    { role: "status" },
    lastSaved.revision === draft.revision && say("editor.saved", { name: lastSaved.name }),
  );

/** @param {Table} pack */
function adopt(pack) {
  const replace = () => {
    replaceDraft(pack);
    turnTo("");
  };
  if (!draft.pack) return replace();
  const body = () => [
    h("p", null, say("editor.replace.help", { title: h("bdi", null, inWords(draft.pack?.title)) })),
    saveButton(),
    savedLine(),
    h(
      ".row",
      null,
      button(".grow", say("do.back"), closeDialog),
      button(".danger.grow", say("editor.replace.yes"), replace),
    ),
  ];
  openDialog(() => say("editor.replace"), body);
}

/** @param {P.Ok} reply */
function take({ draft: pack, problems }) {
  if (pack) return adopt(pack);
  const lines = (problems ?? []).map((each) =>
    h(
      "p.problem.mistake",
      null,
      each.line && [say("editor.line", { number: each.line }), " "],
      sentence(each),
    ),
  );
  openDialog(
    () => say("editor.unreadable"),
    () => [lines, hint("editor.unreadable.help")],
  );
}

/** Its bytes go as they are: only the server turns them into text. @param {File} file */
async function open(file) {
  const bytes = new Uint8Array(await file.slice(0, MOST_BYTES_SENT).arrayBuffer());
  take(
    await requestInParts("read_pack", btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))),
  );
}

/** The three ways to a new draft. @param {string} first The classes of the first button. */
export function beginnings(first = "") {
  /** @param {{target: HTMLInputElement}} event */
  const onchange = ({ target }) => {
    const [file] = target.files ?? [];
    if (file) attempt(() => open(file));
    target.value = "";
    redraw();
  };
  const sample = async () => take(await connection.request("sample_pack", { game: "royaumes" }));
  return [
    button(first, say("editor.blank"), () => adopt(blank())),
    button("", say("editor.sample"), () => attempt(sample)),
    // With no `accept`: phones do not know the extension, and would grey the file out.
    h("input", { id: "pack-file", type: "file", hidden: true, onchange }),
    button("", say("editor.open"), () => document.getElementById("pack-file")?.click()),
    waitingLine(),
  ];
}

export const showFiles = () =>
  openDialog(
    () => say("editor.file"),
    () => [hint("editor.file.help"), saveButton(), savedLine(), beginnings()],
  );
