// One replay being watched: its frames, whose eyes they are seen through, and the step that is shown.

import { boardOf, fetchBoard } from "../games/boards.js";
import { framesOf } from "../net/patches.js";
import { Room } from "../net/room.js";
import { go } from "../net/route.js";
import { ask, complain, connection } from "../net/session.js";
import { Refused } from "../net/socket.js";
import { speak } from "../ui/alerts.js";
import { redraw } from "../ui/dom.js";
import { withInterruptions } from "../ui/endings.js";
import { stageFrames } from "../ui/staging.js";

const STEPS_IN_THE_LOG = 80;
const UPLOAD_PART = 2500;
const MAX_UPLOAD_BYTES = 1 << 20;

export class Projector {
  /** @type {P.Reel | null} */
  reel = null;
  /** @type {Refused | null} */
  refusal = null;
  /** @type {number | null} None for all hands open. */
  seat = null;
  step = 0;
  /** @type {P.Frame | null} */
  frame = null;
  #timer = 0;
  /** @type {Map<number | null, P.Frame[]>} */
  #frames = new Map();

  /** @param {string} digest */
  constructor(digest) {
    this.digest = digest;
    /** What the game's board draws. */
    this.room = new Room(digest, ask);
    this.room.isReplay = true;
    this.lookThrough(null);
  }

  get playing() {
    return this.#timer !== 0;
  }

  /** @param {number | null} seat */
  lookThrough(seat) {
    this.seat = seat;
    if (!this.#frames.has(seat)) this.#fetch(seat);
    this.#show();
  }

  /** @param {number} step */
  goTo(step) {
    this.stop();
    this.#moveTo(step);
  }

  play() {
    const next = () => {
      this.#moveTo(this.step + 1);
      const seconds =
        0.4 + (this.room.stage?.secondsLeft ?? Math.min(1.8, 0.5 * (this.frame?.events.length ?? 0)));
      this.#timer = this.step < (this.reel?.steps ?? 0) ? setTimeout(next, 1000 * seconds) : 0;
    };
    if (this.step === this.reel?.steps) this.step = -1;
    next();
  }

  stop() {
    clearTimeout(this.#timer);
    this.#timer = 0;
  }

  /** @param {number} wanted */
  #moveTo(wanted) {
    const step = Math.max(0, Math.min(wanted, this.reel?.steps ?? 0));
    const onwards = step === this.step + 1;
    this.step = step;
    const lines = this.#show(onwards);
    if (onwards) for (const line of lines) speak(line());
  }

  /** @param {number | null} seat */
  async #fetch(seat) {
    /** @type {P.Frame[]} */
    const frames = [];
    this.#frames.set(seat, frames);
    while (!this.refusal && frames.length <= (this.reel?.steps ?? 0)) {
      const start = frames.length;
      try {
        const page = { replay: this.digest, seat, start, light: true };
        this.reel = (await connection.request("replay", page)).reel ?? null;
        if (this.reel) frames.push(...framesOf(this.reel));
        if (this.reel) await fetchBoard(this.reel.game);
      } catch (error) {
        if (!(error instanceof Refused)) throw error;
        if (error.code === "rate_limited") await new Promise((resolve) => setTimeout(resolve, 300));
        else this.refusal = error.code === "bad_message" ? new Refused("no_replay") : error;
      }
      // Showing a step again would go through all those before it, and cut its scene short.
      if (this.refusal || (seat === this.seat && this.step >= start)) this.#show();
    }
  }

  /** Until the step's frame has come, the last one stays. Returns the step's lines. */
  #show(onwards = false) {
    const [{ reel, room, seat, step }, frames] = [this, this.#frames.get(this.seat) ?? []];
    redraw();
    if (!reel || !frames[step]) return [];
    this.frame = frames[step];
    room.info = /** @type {any} */ ({
      game: reel.game,
      options: reel.options,
      lineup: reel.lineup,
      seats: [],
    });
    room.log = [];
    /** @type {(() => import("../ui/dom.js").Child)[]} */
    let lines = [];
    for (let number = Math.max(0, step - STEPS_IN_THE_LOG); number <= step; number++) {
      const result =
        number === reel.steps
          ? withInterruptions(
              reel.result,
              frames.flatMap((frame) => frame.events),
            )
          : null;
      room.state = {
        type: "state",
        room: room.code,
        seq: number,
        seat,
        ...frames[number],
        prompt: null,
        paused: false,
        result,
      };
      lines = boardOf(room)?.narrate(room) ?? [];
      room.log.push(...lines.map((line, index) => ({ key: 100 * number + index, line })));
    }
    stageFrames(room, frames.slice(0, step + 1), onwards);
    return lines;
  }
}

/** The page holds no rules, so the server plays the file again. @param {File} file */
export async function openFile(file) {
  if (file.size > 4 * MAX_UPLOAD_BYTES) return complain({ code: "bad_replay", message: "" });
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 255: "utf-16le", 254: "utf-16be" }[bytes[0]] ?? "utf-8";
  const characters = [...new TextDecoder(encoding).decode(bytes)];
  for (let part = 0; ; part++) {
    const end = (part + 1) * UPLOAD_PART;
    const reply = await ask("upload", {
      text: characters.slice(end - UPLOAD_PART, end).join(""),
      part,
      last: end >= characters.length,
    });
    if (reply?.replay) go(`replay=${reply.replay}`);
    if (!reply || reply.replay) return;
  }
}
