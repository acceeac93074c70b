// A connection that outlives its sockets: it matches replies to requests, and comes back by itself.

import { unpatcher } from "./patches.js";
import { servedVersion, suspectedHeader } from "./probe.js";

const REPEATABLE = document.querySelector("meta[name=repeatable]")?.getAttribute("content")?.split(" ") ?? [];
const PING_EVERY = 10_000;
const ANSWER_WITHIN = 4_000;
const GOING_AWAY = 1001;
/** On a cluster, these may be answered with the node that holds their room. */
const REDIRECTED = ["join", "watch", "quick_match"];
const MOVE_WITHIN = 3_000;
/** After a move, the page asks for no other, or a node that cannot be reached would keep it moving. */
const STAY_FOR = 5_000;
/** Refusals of a `hello` that the next one will not repeat, and so are no outage. */
const MENDED_AT_ONCE = ["bad_token", "bad_code"];

export class Refused extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message = code) {
    super(message);
    this.code = code;
  }
}

/**
 * `refused` returns whether to try again unasked.
 * @typedef {{hello(): object, welcome(reply: P.Ok): void, refused(error: P.Error): boolean,
 *   take(message: P.Message): void, changed(): void}} Listener
 * @typedef {{message: {type: string}, sent: boolean, stays?: boolean, resolve(reply: any): void, reject(error: Refused): void}} Pending
 */

export class Connection {
  online = false;
  /** Whether to say so: a first connection, or a change of name, is not an outage. */
  lost = false;
  /** Whether the server said that it was stopping. */
  stopped = false;
  /** @type {"" | "upgrade" | "host"} The header that a proxy spoils, if that is why no socket opens. */
  spoiled = "";
  /** That of the server's web client, as of the last outage. */
  version = "";
  /** What the last failed handshake pointed to. */
  #suspect = "";
  #probe = new AbortController();
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, Pending>} */
  #pending = new Map();
  #ids = 0;
  #wait = 200;
  #timer = 0;
  /** Until then no request asks for a redirect. Infinite during a move. */
  #staysUntil = 0;
  #listener;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    // A phone that slept, or changed network, holds a socket that looks open and is dead.
    document.addEventListener("visibilitychange", () => document.hidden || this.#check());
    addEventListener("online", () => this.#check());
    addEventListener("offline", () => this.#check());
  }

  get isIdle() {
    return this.online && this.#pending.size === 0;
  }

  /** Whether such a request has no answer yet. @param {string[]} types */
  awaits(...types) {
    return [...this.#pending.values()].some(({ message }) => types.includes(message.type));
  }

  /** Firefox delays a websocket by up to a minute after failed ones, so none is tried until HTTP answers. */
  async open() {
    this.#drop();
    this.#after(2 * ANSWER_WITHIN, () => this.#retry());
    if (this.lost) {
      const { signal } = this.#probe;
      const version = await servedVersion(signal);
      if (signal.aborted) return;
      if (version === null) {
        this.spoiled = this.#suspect = "";
        return this.#retry();
      }
      this.version = version;
    }
    this.#openSocket();
  }

  /** @param {string} [node] One of a cluster's. If it cannot be reached, any other will do. */
  #openSocket(node) {
    let hasOpened = false;
    const url = new URL("ws", location.href);
    url.protocol = url.protocol.replace("http", "ws");
    if (node) url.searchParams.set("node", node);
    const socket = (this.#socket = new WebSocket(url, "furtif.v1.json"));
    socket.onopen = () => {
      hasOpened = true;
      this.spoiled = this.#suspect = "";
      socket.send(JSON.stringify({ type: "hello", id: 0, light: true, redirect: this.#mayMove, ...this.#listener.hello() }));
    };
    const whole = unpatcher();
    socket.onmessage = (event) => this.#take(whole(JSON.parse(event.data)));
    socket.onclose = ({ code }) => {
      this.stopped ||= code === GOING_AWAY;
      if (node && !this.online) this.open();
      else if (hasOpened) this.#retry();
      else this.#diagnose();
    };
    if (node) this.#after(MOVE_WITHIN, () => this.open());
    else this.#after(2 * ANSWER_WITHIN, () => this.#retry());
  }

  get #mayMove() {
    return performance.now() >= this.#staysUntil;
  }

  /** The request was not served. It goes again, on that node unless another's answer would be lost. @param {string} node @param {Pending} [refused] */
  #move(node, refused) {
    if (refused) [refused.sent, refused.stays] = [false, true];
    if ([...this.#pending.values()].some(({ message, sent }) => sent && !REPEATABLE.includes(message.type))) return this.#flush();
    this.#drop();
    this.#staysUntil = Number.POSITIVE_INFINITY;
    this.#openSocket(node);
  }

  /** A server that is just starting or stopping can fail one handshake, so a proxy is named at the second. */
  async #diagnose() {
    const { signal } = this.#probe;
    const suspect = await suspectedHeader(signal);
    if (signal.aborted) return;
    this.spoiled = suspect === this.#suspect ? suspect : "";
    this.#suspect = suspect;
    this.#retry();
  }

  /** While offline, the request waits, and its like is refused as "repeated". @param {string} type @param {object} [fields] @returns {Promise<P.Ok>} */
  request(type, fields) {
    return new Promise((resolve, reject) => {
      if (type !== "chat" && !REPEATABLE.includes(type) && this.#isQueued(type, fields)) return reject(new Refused("repeated"));
      const id = ++this.#ids;
      const message = { type, id, ...fields };
      this.#pending.set(id, { message, sent: false, resolve, reject });
      this.#flush();
      if (this.lost) this.#listener.changed();
    });
  }

  /** A button that seems to do nothing is tapped again. @param {string} type @param {object} [fields] */
  #isQueued(type, fields) {
    const isSame = (/** @type {object} */ message) => JSON.stringify({ ...message, id: 0 }) === JSON.stringify({ type, id: 0, ...fields });
    return [...this.#pending.values()].some(({ message, sent }) => !sent && isSame(message));
  }

  #flush() {
    for (const pending of this.#pending.values()) {
      if (this.online && !pending.sent) {
        pending.sent = true;
        const asks = REDIRECTED.includes(pending.message.type) && this.#mayMove && !pending.stays;
        this.#socket?.send(JSON.stringify(asks ? { ...pending.message, redirect: true } : pending.message));
      }
    }
  }

  /** @param {P.Message} message */
  #take(message) {
    const re = "re" in message ? message.re : null;
    if (message.type === "error" && message.node) return this.#move(message.node, this.#pending.get(re ?? NaN));
    if (!this.online && message.type === "error") {
      if (this.#listener.refused(message)) return MENDED_AT_ONCE.includes(message.code) ? this.open() : this.#retry();
      clearTimeout(this.#timer);
      this.lost = false;
      this.#drop();
      return this.#listener.changed();
    }
    this.#after(PING_EVERY, () => this.#check());
    if (re === 0 && message.type === "ok") {
      [this.online, this.lost, this.stopped, this.#wait] = [true, false, false, 200];
      if (this.#staysUntil === Number.POSITIVE_INFINITY) this.#staysUntil = performance.now() + STAY_FOR;
      this.#listener.welcome(message);
      this.#flush();
    } else {
      this.#listener.take(message);
      const pending = this.#pending.get(re ?? NaN);
      this.#pending.delete(re ?? NaN);
      if (message.type === "error") pending?.reject(new Refused(message.code, message.message));
      else pending?.resolve(message);
    }
    this.#listener.changed();
  }

  #check() {
    if (this.online) {
      this.#socket?.send(JSON.stringify({ type: "ping", id: ++this.#ids }));
      this.#after(ANSWER_WITHIN, () => this.#retry());
    } else if (this.lost && !this.#socket) this.open();
  }

  #retry() {
    this.#drop();
    this.lost = true;
    this.#after(this.#wait * (0.5 + Math.random() / 2), () => this.open());
    this.#wait = Math.min(2 * this.#wait, 3000);
    this.#listener.changed();
  }

  #drop() {
    this.#probe.abort();
    this.#probe = new AbortController();
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    [this.#socket, this.online] = [null, false];
    for (const [id, pending] of this.#pending) {
      if (REPEATABLE.includes(pending.message.type)) pending.sent = false;
      else if (pending.sent) {
        this.#pending.delete(id);
        pending.reject(new Refused("lost"));
      }
    }
  }

  /** @param {number} milliseconds @param {() => void} then */
  #after(milliseconds, then) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(then, milliseconds);
  }
}
