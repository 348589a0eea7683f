// It holds one page, which says that the site is offline, and that page's stylesheet.
// The table and every call always come from the network.

const CACHE = "bura-offline";
const PAGE = "offline";
const STYLES = "document.css";

async function keepPage() {
  const language = new URL(location.href).searchParams.get("language");
  const paths = { [PAGE]: `${PAGE}?${new URLSearchParams({ language })}`, [STYLES]: STYLES };
  const cache = await caches.open(CACHE);
  for (const [name, path] of Object.entries(paths)) {
    const response = await fetch(path, { credentials: "omit" });
    if (!response.ok) throw new Error(`${path} answered ${response.status}`);
    await cache.put(name, response);
  }
  await skipWaiting();
}

function orKept(request, name) {
  const kept = () => caches.match(name, { cacheName: CACHE, ignoreVary: true });
  return fetch(request).catch(async () => (await kept()) ?? Response.error());
}

addEventListener("install", (event) => {
  // Where the browser can, calls do not even wake this worker.
  event.addRoutes?.({ condition: { urlPattern: "api/*" }, source: "network" }).catch(() => {});
  event.waitUntil(keepPage());
});

addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.mode === "navigate") event.respondWith(orKept(request, PAGE));
  else if (request.url === new URL(STYLES, location.href).href)
    event.respondWith(orKept(request, STYLES));
});
