// The service worker. It keeps one whole version of the site, so that the page opens without a network.
// A new version is fetched in the background, and is used from the next load on.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** Other sites may share the origin, and so its caches. */
const PREFIX = `klc ${worker.registration.scope} `;
const CACHE = PREFIX + SITE.version;

async function install() {
  const cache = await caches.open(CACHE);
  await cache.addAll(["./", ...SITE.files].map((file) => new Request(file, { cache: "no-cache" })));
  // A page that is open has all that it needs in memory, so it cannot mix two versions.
  await worker.skipWaiting();
}

async function dropOtherVersions() {
  for (const name of await caches.keys()) if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
}

/** @param {Request} request */
async function respond(request) {
  const kept = await caches.match(request, { cacheName: CACHE, ignoreSearch: true, ignoreVary: true });
  if (!kept) return fetch(request);
  // Some servers redirect index.html to its directory, and a browser opens no page from such an answer.
  return kept.redirected ? new Response(kept.body, kept) : kept;
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOtherVersions()));
worker.addEventListener("fetch", (event) => event.respondWith(respond(event.request)));
