// Who the page says that it is. Tabs share what is saved, and devices share the name that the server keeps.

import { text } from "../ui/texts.js";
import { isScreen, latest, save, saved } from "./saved.js";

const TOKEN = isScreen ? "screenToken" : "token";

/** The token of this page's connection, which another tab may have replaced since. */
let tokenInUse = "";

export const guestName = () => text("web.guest", { number: 10 + Math.floor(Math.random() * 90) });

/** Takes what other tabs have saved. Returns whether the browser has become another player. */
export function refreshIdentity() {
  for (const key of /** @type {const} */ ([TOKEN, "name", "named", "renamed"])) {
    Object.assign(saved, { [key]: latest(key) });
  }
  return saved[TOKEN] !== "" && saved[TOKEN] !== tokenInUse;
}

const ASK_AGAIN_AFTER = 1000;

/** The server keeps a copy of the token in a cookie, which outlives Safari's weekly clean-up. @param {string} token */
function askTheCookie(token) {
  const page = encodeURIComponent(location.origin + location.pathname);
  return fetch(`identity/token?page=${page}`, { headers: { "X-Furtif-Token": token }, keepalive: true });
}

/** Before the first `hello`, which would make a new player and write over the cookie. */
export async function restoreToken() {
  while (!isScreen && !latest("token")) {
    const response = await askTheCookie("?").catch(() => null);
    if (response && response.status !== 429 && response.status < 500) {
      const token = response.ok ? (await response.text()).trim() : "";
      if (token && !latest("token")) save({ token });
      return;
    }
    await new Promise((resolve) => setTimeout(resolve, ASK_AGAIN_AFTER));
  }
}

/** For `hello`. A name is sent only when it is new, or it would undo a change made on another device. */
export function credentials() {
  refreshIdentity();
  tokenInUse = saved[TOKEN];
  const token = tokenInUse || null;
  if (isScreen) return { token, name: text("web.screen") };
  return { token, name: token && !saved.renamed ? null : saved.name };
}

/** @param {P.Ok} welcome @param {boolean} isCarried Whether it answers a transfer's code. */
export function becomePlayer({ token, name }, isCarried) {
  if (token && token !== tokenInUse) save({ [TOKEN]: token });
  tokenInUse = token ?? "";
  if (isScreen || !name) return;
  askTheCookie(tokenInUse).catch(() => {});
  save({ name, named: saved.named || isCarried || name !== saved.name, renamed: false });
}

/** The server does not know the token. */
export function forgetToken() {
  if (latest(TOKEN) === tokenInUse) save({ [TOKEN]: "" });
}
