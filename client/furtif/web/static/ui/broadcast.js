// What the server's operator has just said to everybody.

import { isScreen } from "../net/saved.js";
import { connection } from "../net/session.js";
import { h, redraw } from "./dom.js";
import { iconButton } from "./parts.js";
import { play } from "./sounds.js";
import { say } from "./texts.js";

/** Nobody taps a TV, so there it goes by itself. */
const SCREEN_MS = 120_000;

let words = "";
let hasServerStopped = false;
let timer = 0;

function dismiss() {
  words = "";
  redraw();
}

/** It replaces the last one. @param {P.Broadcast} message */
export function takeBroadcast(message) {
  [words, hasServerStopped] = [message.text, false];
  play("chat");
  clearTimeout(timer);
  if (isScreen) timer = setTimeout(dismiss, SCREEN_MS);
}

/** It stays until it is closed, or until the server is back from the restart that it likely told of. */
export function broadcast() {
  hasServerStopped ||= connection.stopped;
  if (hasServerStopped && connection.online) words = "";
  const line = say("broadcast", { text: h("bdi", null, words) });
  const close = iconButton("close", "do.close", dismiss);
  return words && h("p.banner.broadcast.row", null, h("strong.grow", null, line), close);
}
