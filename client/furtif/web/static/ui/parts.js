// Pieces that every screen uses.

import { h, redraw, spoken } from "./dom.js";
import { say, text } from "./texts.js";

/** @typedef {import("./dom.js").Child} Child */

/**
 * With no `press` it is disabled, but keeps the focus. The second half of a double click is dropped: it would
 * land on whatever the first half has put there.
 * @param {string} classes @param {Child} label @param {(() => unknown) | false | null | undefined} press
 * @param {Record<string, any>} [props]
 */
export function button(classes, label, press, props = {}) {
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    if (press && (event.detail < 2 || "aria-pressed" in props || props.repeats)) press();
    redraw();
  };
  return h(
    `button${classes}`,
    { type: "button", "aria-disabled": !press, ...props, repeats: null, onclick },
    label,
  );
}

const ICONS = {
  home: "M4 11l8-7 8 7M6 10v10h12V10",
  rules: "M9 9a3 3 0 115 2.200c-1.2.900-2 1.5-2 3M12 18v.1M12 2a10 10 0 100 20 10 10 0 000-20",
  settings: "M4 7h9m4 0h3M4 17h3m4 0h9M15 4v6M9 14v6",
  people: "M9 11a3.5 3.5 0 100-7 3.5 3.5 0 000 7M2 20c0-8 14-8 14 0M16 4c4 1 4 6 0 7m3 4c2 1 3 3 3 5",
  pause: "M8 5v14M16 5v14",
  close: "M6 6l12 12M18 6L6 18",
  plus: "M5 12h14M12 5v14",
  minus: "M5 12h14",
  map: "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14m6-12v14",
  bulb: "M9 18h6m-5 3h4M9 15c0-2-3-3-3-6a6 6 0 0112 0c0 3-3 4-3 6z",
  chat: "M4 5h16v11h-9l-5 4v-4H4z",
  bell: "M4 17h16c-2-2-2-4-2-7a6 6 0 00-12 0c0 3 0 5-2 7zm6 3.5h4",
  log: "M5 6h14M5 12h14M5 18h9",
  send: "M4 12l16-8-6 16-3-6z",
  previous: "M15 5l-8 7 8 7",
  play: "M7 4l13 8-13 8z",
  next: "M9 5l8 7-8 7",
  more: "M12 4a1 1 0 100 2 1 1 0 000-2m0 7a1 1 0 100 2 1 1 0 000-2m0 7a1 1 0 100 2 1 1 0 000-2",
  leave: "M11 4H5v16h6M10 12h11m-4-4l4 4-4 4",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5m4-5v5",
  share: "M12 15V3M8 7l4-4 4 4M5 12v8h14v-8",
};

/** @param {keyof typeof ICONS} name */
export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: ICONS[name] }));

/** @param {keyof typeof ICONS} name @param {string} key @param {() => unknown} press @param {boolean} [repeats] */
export function iconButton(name, key, press, repeats = false) {
  return button(".bare", icon(name), press, { key, "aria-label": text(key), title: text(key), repeats });
}

const SHAPES = [
  "M16 2a14 14 0 100 28 14 14 0 000-28",
  "M7 3h18q4 0 4 4v18q0 4-4 4H7q-4 0-4-4V7q0-4 4-4",
  "M16 0l16 16-16 16L0 16z",
  "M8 2h16l8 14-8 14H8L0 16z",
  "M16 0l16 12-6 19H6L0 12z",
];

/** A seat has a shape and an initial as well as a colour. @param {number} seat @param {string} name */
export function pawn(seat, name) {
  const initial = h("text", { x: 16, y: 21.5 }, [...name][0]?.toUpperCase());
  return h(
    `svg.pawn.seat${seat}`,
    { viewBox: "-1 -1 34 34", "aria-hidden": true, says: "" },
    h("path", { d: SHAPES[seat] }),
    initial,
  );
}

/** In characters. A longer name is cut short where room is scarce. */
const LONG_NAME = 9;

/** @param {number | null} seat @param {Child} name */
export const named = (seat, name) =>
  h(`bdi.name.seat${seat}`, { is: { long: spoken(name).length > LONG_NAME } }, name);

/** The names of a game's seats, as one reader sees them. */
export class Cast {
  /** @param {import("../net/room.js").Room} room */
  constructor(room) {
    this.names = room.info.lineup;
    this.me = room.isReplay ? null : room.seat;
  }

  /** @param {number} seat */
  name(seat) {
    const name = this.names[seat] ?? "";
    return named(seat, this.names.filter((each) => each === name).length > 1 ? `${seat + 1}·${name}` : name);
  }

  /** @param {number} seat */
  orYou = (seat) => (seat === this.me ? named(seat, say("you")) : this.name(seat));

  /** A sentence whose subject is a seat. @param {string} key @param {number} seat @param {Record<string, Child>} [values] */
  does(key, seat, values) {
    return say(key, { name: this.name(seat), ...values }, seat === this.me && "you");
  }
}

/** @type {{title: () => Child, body: () => Child} | null} */
let opened = null;

/** Only ever on the player's own request, since it takes the focus. @param {() => Child} title @param {() => Child} body */
export function openDialog(title, body) {
  opened = { title, body };
  redraw();
}

export function closeDialog() {
  document.querySelector("dialog")?.close();
  opened = null;
  redraw();
}

export const hasDialog = () => opened !== null;

/** @param {Child} alerts Shown at its top. */
export function dialog(alerts) {
  const props = {
    "aria-labelledby": "dialog-title",
    after: (/** @type {HTMLDialogElement} */ element) => element.open || element.showModal(),
    oncancel: closeDialog,
    onclick: (/** @type {Event} */ event) => event.target === event.currentTarget && closeDialog(),
  };
  if (!opened) return null;
  const heading = h(
    ".row",
    null,
    h("h2.grow", { id: "dialog-title" }, opened.title()),
    iconButton("close", "do.close", closeDialog),
  );
  return h("dialog", props, h(".stack", null, heading, alerts, opened.body()));
}

/** @param {string} question @param {string} answer @param {() => unknown} then */
export function confirm(question, answer, then) {
  const agree = () => {
    closeDialog();
    then();
  };
  openDialog(
    () => say(question),
    () =>
      h(
        ".row",
        null,
        button(".grow", say("do.back"), closeDialog),
        button(".danger.grow", say(answer), agree),
      ),
  );
}

let copied = "";

/**
 * Over plain HTTP on a LAN there is no clipboard API, and no share sheet.
 * @param {string} label @param {string} value
 * @param {string | false} [message] For a link: what goes with it in the system's share sheet.
 */
export function copyable(label, value, message) {
  /** @type {HTMLInputElement | undefined} */
  let input;
  const copy = () => {
    input?.select();
    copied = document.execCommand("copy") ? value : "";
    redraw();
  };
  /** The player may close the sheet, or tap again while it opens. Any other failure copies the link. @param {Error} error */
  const notShared = ({ name }) => ["AbortError", "InvalidStateError"].includes(name) || copy();
  const share = message && (() => navigator.share({ text: message, url: value }).catch(notShared));
  const props = {
    readonly: true,
    value,
    "aria-label": text(label),
    after: (/** @type {HTMLInputElement} */ element) => (input = element),
  };
  const field = h("input.link.grow", props);
  const copyLabel = say(copied === value ? "web.copied" : "web.copy");
  if (!share || !("share" in navigator)) return h(".row", null, field, button("", copyLabel, copy));
  const shareButton = button(".grow", [icon("share"), say("web.share")], share);
  return h(".field", null, field, h(".row", null, button(".grow", copyLabel, copy), shareButton));
}

/** A form of one field. @param {string} id @param {string} label @param {Record<string, any>} field @param {Child} submit @param {(value: string, input: HTMLInputElement) => unknown} then */
export function oneField(id, label, field, submit, then) {
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const input = /** @type {HTMLInputElement} */ (document.getElementById(id));
    if (input.value.trim()) then(input.value.trim(), input);
  };
  const input = h("input.grow", { id, autocomplete: "off", required: true, ...field });
  return h(
    "form.field",
    { key: id, onsubmit },
    h("label", { for: id }, say(label)),
    h(".row", null, input, submit),
  );
}

/**
 * A row of buttons of which one is pressed.
 * @template T @param {Child} label @param {T} current @param {[T, Child][]} values @param {((value: T) => unknown) | false} choose
 */
export function choice(label, current, values, choose) {
  const buttons = values.map(([value, name]) =>
    button("", name, choose && (() => choose(value)), { "aria-pressed": value === current }),
  );
  return h("fieldset.choice", null, h("legend", null, label), h(".segments", null, buttons));
}
