// The adventure being written: a pack file's tables, kept in this browser at each change and shared by its tabs.
// A change touches one field, so whatever the forms do not show stays as it was opened.

import { DRAFT_KEY } from "../net/saved.js";
import { redraw } from "../ui/dom.js";
import { language } from "../ui/texts.js";

/** @typedef {(string | number)[]} Path @typedef {Record<string, any>} Table */

const FORMAT = 1;
const PACK_FORMAT = 2;

/** @type {P.KingdomView["id"][]} */
export const KINGDOMS = ["coeur", "trefle", "carreau", "pique"];

export const draft = {
  /** @type {Table | null} */
  pack: null,
  /** Whether each text has a field for each language. */
  isBilingual: false,
  /** Counts the changes, in this tab or another. */
  revision: 0,
  /** Counts the times that another adventure took its place. */
  generation: 0,
  /** @type {"" | "full" | "newer"} Why it would not outlive this page. */
  unkept: "",
};

/** @type {string | null} */
let lastSeen = null;

/** Takes what another tab has written, unless that would drop changes that only this one holds. */
function load() {
  if (draft.unkept) return;
  try {
    const text = localStorage.getItem(DRAFT_KEY);
    if (text === lastSeen || text === null) return;
    lastSeen = text;
    const { format, pack, isBilingual, generation } = JSON.parse(text);
    if (format > FORMAT) draft.unkept = "newer";
    else Object.assign(draft, { pack, isBilingual, generation, revision: draft.revision + 1 });
  } catch {} // storage is refused, or holds no draft
}

function store() {
  draft.revision++;
  redraw();
  if (draft.unkept === "newer") return;
  const { pack, isBilingual, generation } = draft;
  const text = JSON.stringify({ format: FORMAT, pack, isBilingual, generation });
  try {
    localStorage.setItem(DRAFT_KEY, text);
    [lastSeen, draft.unkept] = [text, ""];
  } catch {
    draft.unkept = "full";
  }
}

load();
addEventListener("storage", () => {
  load();
  redraw();
});
addEventListener("beforeunload", (event) => draft.unkept && draft.pack && event.preventDefault());

/** @param {Table} pack */
export function replaceDraft(pack) {
  load();
  Object.assign(draft, { pack, isBilingual: typeof pack.title === "object" });
  draft.generation++;
  store();
}

/** @param {boolean} isBilingual */
export function setBilingual(isBilingual) {
  load();
  draft.isBilingual = isBilingual;
  store();
}

/** An id may be any word, such as `constructor`. @param {any} table @param {string | number} key */
const own = (table, key) => (table && Object.hasOwn(table, key) ? table[key] : undefined);

/** @param {Path} path @returns {any} */
export const at = (path) => path.reduce(own, draft.pack);

/** @param {Path} path @returns {any[]} */
export const listAt = (path) => at(path) ?? [];

/** @param {unknown} value */
export const isEmpty = (value) => !value || (typeof value === "object" && !Object.keys(value).length);

/** Where being there and empty is not the same as being left out. @param {Path} path */
function isKeptEmpty(path) {
  const [first] = path;
  if (typeof path.at(-1) === "number") return true;
  if (path.length === 2) return first === "items" || first === "bonuses";
  return path.length === 1 && [...KINGDOMS, "start_items"].includes(String(first));
}

/** @param {Table} table @param {Path} path @param {unknown} value @param {number} depth */
function put(table, path, value, depth) {
  const key = path[depth];
  const isLast = depth === path.length - 1;
  // Another tab may have shortened the list.
  if (typeof key === "number" && !own(table, key)) return;
  table[key] = isLast ? value : (own(table, key) ?? {});
  if (!isLast) put(table[key], path, value, depth + 1);
  if (table[key] === undefined || (isEmpty(table[key]) && !isKeptEmpty(path.slice(0, depth + 1))))
    delete table[key];
}

/** An empty value takes its key away, and with it any table that it leaves empty. @param {Path} path @param {unknown} value */
export function set(path, value) {
  load();
  if (!draft.pack) return;
  draft.pack.format = PACK_FORMAT;
  put(draft.pack, path, value, 0);
  store();
}

/** @param {string | Partial<P.Name> | undefined} wording */
export const inWords = (wording) =>
  (typeof wording === "string" ? wording : (wording?.[language] ?? wording?.en ?? wording?.fr)) ?? "";

/** Every table and list under a path, with its own. @param {Path} path @returns {Generator<[Path, any]>} */
export function* tablesUnder(path) {
  const table = at(path);
  if (typeof table !== "object" || !table) return;
  yield [path, table];
  for (const key of Array.isArray(table) ? table.keys() : Object.keys(table))
    yield* tablesUnder([...path, key]);
}

/** An id that a file's reader can recognise. @param {string} name @param {string[]} taken */
export function newId(name, taken) {
  const letters = name.toLowerCase().replaceAll("œ", "oe").normalize("NFKD").replace(/\p{M}/gu, "");
  const base = (letters.match(/[a-z0-9]+/g) ?? ["x"]).join("_").slice(0, 26).replace(/_$/, "");
  let id = base;
  for (let number = 2; taken.includes(id); number++) id = `${base}_${number}`;
  return id;
}
