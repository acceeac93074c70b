// Draws a description of the page onto the page. Elements that stay are kept, and with them the focus,
// half-typed text and running animations. Strings only ever become text nodes, so users' text stays text.
// Extensions and translators change the page too, so each drawing is compared with the page itself.

/** @typedef {{tag: string, props: Record<string, any>, children: (VNode | string)[]}} VNode */
/** @typedef {VNode | string | number | null | undefined | false | readonly unknown[]} Child */

const SVG = "http://www.w3.org/2000/svg";
/** @type {WeakMap<Node, VNode>} */
const drawn = new WeakMap();
/** Not at once, or an extension that answers each change with its own would freeze the page. */
const MEND_AFTER = 250;

/** @param {readonly unknown[]} children @returns {(VNode | string)[]} */
function flat(children) {
  const kept = children.flat(Infinity).filter((child) => child || child === 0);
  return kept.map((child) => (typeof child === "object" ? /** @type {VNode} */ (child) : String(child)));
}

/**
 * An element, such as `h("button.primary", {onclick}, "Play")`. Besides attributes and listeners, `props` takes
 * `key` (its identity among its siblings), `is` (classes by condition), `vars` (CSS variables), `after` (called
 * with the element after each drawing) and `says` (how it is read aloud in the log).
 * @param {string} selector @param {Record<string, any> | null} [props] @param {Child[]} children @returns {VNode}
 */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const { is = {}, ...rest } = props ?? {};
  classes.push(...Object.keys(is).filter((name) => is[name]));
  return {
    tag: tag || "div",
    props: { ...rest, class: classes.join(" ") || null, selector },
    children: flat(children),
  };
}

/** @param {Child} child @returns {string} */
export function spoken(child) {
  return flat([child])
    .map((each) => (typeof each === "string" ? each : (each.props.says ?? spoken(each.children))))
    .join("");
}

/** @param {readonly Child[]} parts @param {Child} between @returns {Child[]} */
export function joined(parts, between) {
  return parts.filter(Boolean).flatMap((part, index) => (index ? [between, part] : [part]));
}

/** @param {VNode | string | undefined} node */
const identity = (node) => (typeof node === "object" ? `${node.props.selector} ${node.props.key}` : "text");

/** A node that somebody else put there has none, so it is never taken for ours. @param {Node} node */
const identityOf = (node) => (node instanceof Text ? "text" : drawn.has(node) && identity(drawn.get(node)));

/** @param {Element} parent @param {readonly unknown[]} children */
export function draw(parent, children) {
  const spare = [...parent.childNodes];
  const wanted = flat(children).map((child) => {
    const index = spare.findIndex((node) => identityOf(node) === identity(child));
    return { child, node: index < 0 ? make(child, parent) : spare.splice(index, 1)[0] };
  });
  // Removing first means that a node which stays is not moved, which would take its focus away.
  for (const node of spare) node.remove();
  wanted.forEach(({ child, node }, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
    if (typeof child !== "string") update(/** @type {HTMLElement} */ (node), child);
    else if (node.nodeValue !== child) node.nodeValue = child;
  });
}

/** @param {VNode | string} child @param {Element} parent @returns {ChildNode} */
function make(child, parent) {
  if (typeof child === "string") return document.createTextNode(child);
  const drawing = child.tag === "svg" || parent.namespaceURI === SVG;
  return drawing ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
}

/** @param {HTMLElement} element @param {VNode} node */
function update(element, node) {
  const { props: before = {}, children: childrenBefore } = drawn.get(element) ?? {};
  drawn.set(element, node);
  for (const name of Object.keys({ ...before, ...node.props })) {
    const value = node.props[name];
    if (["key", "selector", "after", "says"].includes(name)) continue;
    // A listener that returned false would cancel its event.
    if (name.startsWith("on"))
      Object.assign(element, { [name]: (/** @type {Event} */ event) => void value?.(event) });
    else if (name === "vars") for (const key in value) element.style.setProperty(`--${key}`, value[key]);
    else if (value == null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
    else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
  }
  if (!(isTranslated && childrenBefore && drawAroundTranslation(element, childrenBefore, node.children)))
    draw(element, node.children);
  node.props.after?.(element);
}

/**
 * A translation is kept for as long as the text under it is the same. Returns whether it was.
 * @param {Element} parent @param {VNode["children"]} before @param {VNode["children"]} children
 */
function drawAroundTranslation(parent, before, children) {
  const outline = (/** @type {VNode["children"]} */ nodes) =>
    JSON.stringify(nodes.map((each) => (typeof each === "string" ? each : [identity(each)])));
  const wanted = children.filter((child) => typeof child !== "string");
  const ours = [...parent.children].filter((each) => drawn.has(each));
  const isInPlace =
    ours.length === wanted.length &&
    ours.every((each, index) => identityOf(each) === identity(wanted[index]));
  if (!isInPlace || outline(before) !== outline(children)) return false;
  for (const [index, each] of ours.entries()) update(/** @type {HTMLElement} */ (each), wanted[index]);
  return true;
}

let isTranslated = false;
let due = false;
let mending = 0;
const strangers = new MutationObserver(() => {
  if (mending) return;
  mending = setTimeout(() => {
    mending = 0;
    redraw();
  }, MEND_AFTER);
});
let page = () => {};

/** @param {() => void} render */
export function drawWith(render) {
  page = render;
  strangers.observe(document.documentElement, {
    subtree: true,
    childList: true,
    characterData: true,
    attributes: true,
  });
  redraw();
}

/** Draws the page again, once, after whatever is changing has changed. */
export function redraw() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    // Chrome marks a page that it translates with a class, and other browsers by changing its language.
    const { className, lang, dataset } = document.documentElement;
    isTranslated = className.includes("translated") || lang !== dataset.language;
    page();
    strangers.takeRecords(); // those changes were ours
  });
}
