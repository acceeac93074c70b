// The service worker, through which alone a phone shows a page's notifications. It handles no request and
// keeps no file, so it cannot serve a stale page. Pages of an older release may write to it.

/** @typedef {{about: string, title: string, body: string, icon: string}} Wording */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/** Messages take effect in their order. */
let done = Promise.resolve();
/** @type {Map<string, string>} By room: what its last notification was about, since every hidden tab asks for it. */
const lastTold = new Map();

/**
 * A room has one notification at most, tagged with its address.
 * @param {{address: string, notification?: Wording}} message @param {string} tab
 */
async function update({ address, notification }, tab) {
  if (!notification) {
    lastTold.delete(address);
    for (const each of await worker.registration.getNotifications({ tag: address })) each.close();
    return;
  }
  const { about, title, ...options } = notification;
  const isInView = (await navigator.locks.query()).held?.some((lock) => lock.name === address);
  if (isInView || lastTold.get(address) === about) return;
  lastTold.set(address, about);
  // Without `renotify`, one that replaces another is silent.
  const replacing = { tag: address, renotify: true };
  await worker.registration.showNotification(title, { ...options, ...replacing, data: { tab } });
}

/** To the tab that called, or to a new one if that is gone. @param {Notification} notification */
async function comeBack({ tag: address, data }) {
  const tab = await worker.clients.get(data.tab);
  if (!(tab instanceof WindowClient)) return worker.clients.openWindow(address);
  tab.postMessage(address);
  return tab.focus();
}

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("message", (event) => {
  const tab = /** @type {Client} */ (event.source).id;
  done = done.then(() => update(event.data, tab)).catch(console.error);
  event.waitUntil(done);
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(comeBack(event.notification));
});
