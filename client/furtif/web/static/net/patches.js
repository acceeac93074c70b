// Light states: the server sends what has changed, and this makes whole messages of it again.

/** What follows from a run of patches. docs/protocol.md specifies them. */
class Patched {
  /** @type {any} */
  #value = null;
  /** @type {Map<number, string[]>} Each is a map's `type`, or null, and then its other keys. */
  #shapes = new Map();

  /** The result shares parts with those before and after it. @param {any} patch */
  next(patch) {
    this.#value = this.#apply(this.#value, patch);
    return this.#value;
  }

  /** @param {any} old @param {any} patch @returns {any} */
  #apply(old, patch) {
    if (patch === null || typeof patch !== "object") return patch;
    /** @param {[string, any][]} fields */
    const applied = (fields) =>
      Object.fromEntries(fields.map(([key, part]) => [key, this.#apply(old?.[key], part)]));
    if (!Array.isArray(patch)) return { ...old, ...applied(Object.entries(patch)) };
    if (!patch.length) return old;
    const [head, ...parts] = patch;
    if (Array.isArray(head)) this.#shapes.set(head[0], head.slice(1));
    else if (head <= 0) {
      const kept = head ? old.slice(0, -head) : [];
      return [...kept, ...parts.map((part, index) => this.#apply(old?.[kept.length + index], part))];
    }
    const [type = null, ...keys] = this.#shapes.get(Array.isArray(head) ? head[0] : head) ?? [];
    const fields = applied(keys.map((key, index) => [key, index < parts.length ? parts[index] : []]));
    return type === null ? fields : { type, ...fields };
  }
}

/** For one socket: a function that takes each of its messages in turn, and returns it whole. */
export function unpatcher() {
  /** @type {Map<string, Patched>} */
  const runs = new Map();
  return (/** @type {P.Message} */ message) => {
    if (message.type !== "patch") return message;
    const name = `${message.room} ${message.state ? "state" : "info"}`;
    const run = runs.get(name) ?? new Patched();
    runs.set(name, run);
    // A copy, since the page changes its state on `committed`, and the next patch is of what was sent.
    return /** @type {P.Message} */ (structuredClone(run.next(message.state ?? message.info)));
  };
}

/** @param {P.Reel} reel @returns {P.Frame[]} */
export function framesOf({ frames, patches }) {
  const run = new Patched();
  return patches?.map((patch) => run.next(patch)) ?? frames;
}
