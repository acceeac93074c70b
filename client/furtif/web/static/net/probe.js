// What the page asks by plain HTTP when it has no websocket. docs/web.md says what the answers mean.

const FORBIDDEN = 403;
const UPGRADE_REQUIRED = 426;

/** @param {string} address @param {AbortSignal} signal */
const get = (address, signal) => fetch(address, { cache: "no-store", signal }).catch(() => null);

/**
 * The version of the server's web client; "" if the server does not say; null if it is down.
 * @param {AbortSignal} signal
 */
export async function servedVersion(signal) {
  const response = await get("version", signal);
  // A proxy answers 502 or the like for a server that is down.
  if (!response || response.status >= 500) return null;
  const line = await response.text().catch(() => "");
  return /^[0-9a-f]{12}\b/.exec(line)?.[0] ?? "";
}

/**
 * Which header a proxy seems to spoil, after a handshake has failed; "" if nothing points to a proxy.
 * @param {AbortSignal} signal
 */
export async function suspectedHeader(signal) {
  const status = (await get(`ws?origin=${encodeURIComponent(location.origin)}`, signal))?.status;
  if (status === FORBIDDEN) return "host";
  return status === UPGRADE_REQUIRED ? "upgrade" : "";
}
