// The way into the editor, whose files are fetched only when it is opened.

import { fetchBoard, loadBoard, loadFilesOf } from "../games/boards.js";
import { mustReloadFirst } from "../net/upgrade.js";
import { redraw } from "../ui/dom.js";
import { notLoaded } from "./gate.js";

/** @type {typeof import("../editor/editor.js") | "loading" | "failed" | undefined} */
let loaded;

/** It draws cards with the game's own code and styles. */
async function fetchEditor() {
  loaded = "loading";
  try {
    const styles = loadFilesOf("editor");
    const [module] = await Promise.all([import("../editor/editor.js"), fetchBoard("royaumes"), ...styles]);
    loaded = loadBoard("royaumes") === "failed" ? "failed" : module;
  } catch {
    loaded = "failed";
  }
  redraw();
}

export function editing() {
  if (!loaded && !mustReloadFirst()) fetchEditor();
  return typeof loaded === "object" ? loaded.editor() : notLoaded(loaded ?? "loading");
}
