import { expect, type Page } from "@playwright/test";
import { test } from "./fixtures";
import { onFrameSent } from "./frames";
import {
  inMidHand,
  invitationLink,
  making,
  ownTurn,
  playCarelessly,
  resign,
  start,
  toAct,
  version,
} from "./playing";

/** How long the page waits for a move's answer, and for any frame at all. */
const MOVE_TIMEOUT_MS = 6000;
const SILENCE_MS = 14_000;

/** Fills with what the page sends to its tables, on its sockets. */
function framesSentBy(page: Page) {
  const subscriptions: { resumeFrom?: { version: number | bigint } }[] = [];
  const moveIds: string[] = [];
  onFrameSent(page, (frame) => {
    const kind = frame.case === "play" ? frame.value.kind : undefined;
    if (kind?.case === "subscribe") subscriptions.push(kind.value);
    if (kind?.case === "move") moveIds.push(kind.value.requestId);
  });
  return { subscriptions, moveIds };
}

const ownMoves = (page: Page) => page.locator(".line-move", { hasText: "Nino" });

async function playOnce(page: Page, meanwhile?: () => Promise<void>): Promise<void> {
  const made = await ownMoves(page).count();
  await ownTurn(page);
  await making(page, () => playCarelessly(page).then(meanwhile));
  await ownTurn(page);
  await expect(ownMoves(page)).toHaveCount(made + 1);
}

test("a match, its advice and the account's stream share one socket", async ({
  visit,
  reverseProxy: proxy,
}) => {
  const page = await visit({ at: proxy.url });
  const { moveIds } = framesSentBy(page);
  await playOnce(await inMidHand(page));
  await expect(ownMoves(page)).toHaveCount(moveIds.length);
  await expect(page.locator(".ranked.best")).toBeVisible();
  await resign(page);
  expect(proxy.upgrades).toBe(1);
  for (const method of ["WatchTable", "MakeMove", "Advise", "WatchAccount"]) {
    expect(proxy.count(method), method).toBe(0);
  }
});

for (const block of ["refused", "stripped", "unanswered", "opened but silent"] as const) {
  test(`play falls back to Connect where a socket is ${block}`, async ({
    visit,
    reverseProxy: proxy,
  }) => {
    proxy.sockets = block;
    const page = await inMidHand(await visit({ at: proxy.url }));
    await playOnce(page);
    await expect(ownMoves(page)).toHaveCount(proxy.count("MakeMove"));
    expect(proxy.upgrades).toBeGreaterThan(0);
    expect(proxy.count("WatchTable")).toBe(1);
    await expect(page.locator(".problem, .trouble")).toHaveCount(0);
  });
}

test("on Connect, a held chunk does not wait for the 10 s heartbeat", async ({
  visit,
  reverseProxy: proxy,
}) => {
  proxy.sockets = "refused";
  proxy.holdsChunks = true;
  const host = await visit({ at: proxy.url });
  const guest = await visit({ at: await invitationLink(host, "Nino") });
  await start(guest, "Levan", "Sit here");
  const caller = await toAct([host, guest]);
  // Nothing follows a call until it is answered.
  await caller.keyboard.press("R");
  for (const page of [host, guest]) {
    await expect(page.locator(".line-move")).toContainText("Davi", {
      ignoreCase: true,
      timeout: 4000,
    });
  }
});

test("the socket takes over in mid-hand once it is let through", async ({
  visit,
  reverseProxy: proxy,
}) => {
  proxy.sockets = "refused";
  const page = await visit({ at: proxy.url });
  const { moveIds } = framesSentBy(page);
  const left = page.waitForEvent("requestfailed", {
    predicate: (request) => request.url().endsWith("/WatchTable"),
    timeout: 120_000,
  });
  await inMidHand(page);
  proxy.sockets = "passed";
  await left;
  const onConnect = proxy.count("MakeMove");
  await playOnce(page);
  expect([moveIds.length, proxy.count("MakeMove")]).toEqual([1, onConnect]);
  await expect(ownMoves(page)).toHaveCount(onConnect + 1);
  expect(proxy.count("WatchTable")).toBe(1);
});

test("a restart of the server does not lose the socket", async ({ visit, server }) => {
  const page = await visit();
  const { subscriptions, moveIds } = framesSentBy(page);
  await inMidHand(page);
  await server.stop("SIGTERM");
  await expect(page.getByText("Reconnecting")).toBeVisible();
  const before = subscriptions.length;
  await server.start();
  await expect.poll(() => subscriptions.length).toBeGreaterThan(before);
  await expect(page.getByText("Reconnecting")).toBeHidden();
  // Connect may have got there first, and then it carries the moves until the socket has answered.
  const sent = moveIds.length;
  for (let move = 0; move < 3 && moveIds.length === sent; move++) await playOnce(page);
  expect(moveIds.length).toBe(sent + 1);
});

for (const [lost, end] of [
  ["move", "browser"],
  ["answer", "gateway"],
] as const) {
  for (const next of ["a new socket", "Connect"]) {
    test(`a cut socket's lost ${lost} is resent once, on ${next}`, async ({
      visit,
      reverseProxy: proxy,
    }) => {
      const page = await visit({ at: proxy.url });
      const { subscriptions, moveIds } = framesSentBy(page);
      await inMidHand(page);
      // Between sockets a move goes by Connect, which would leave nothing for the next socket.
      if (next === "Connect") proxy.sockets = "refused";
      else await page.route(/MakeMove/, (route) => route.abort());
      const [made, position] = [moveIds.length, await version(page)];
      const called = page.waitForRequest(/MakeMove/);
      proxy.dropFramesFrom(end);
      await playCarelessly(page);
      await expect.poll(() => moveIds.length).toBe(made + 1);
      proxy.cutSockets();

      const id = moveIds[made] ?? "none";
      if (next === "Connect") {
        expect((await called).postDataBuffer()?.includes(id)).toBe(true);
        expect((await (await called).response())?.status()).toBe(200);
      } else {
        called.catch(() => {});
        await expect.poll(() => moveIds.slice(made)).toEqual([id, id]);
        expect(Number(subscriptions[1]?.resumeFrom?.version)).toBe(position);
      }
      await expect(ownMoves(page)).toHaveCount(made + 1);
      await playOnce(page);
      await expect(page.locator(".problem, .trouble")).toHaveCount(0);
    });
  }
}

test("a socket that leaves a move unanswered is replaced", async ({
  visit,
  reverseProxy: proxy,
}) => {
  const page = await visit({ at: proxy.url, withClock: true });
  const { moveIds } = framesSentBy(page);
  await inMidHand(page);
  const sent = moveIds.length;
  proxy.dropFramesFrom("browser");
  await playOnce(page, async () => {
    await expect.poll(() => moveIds.length).toBeGreaterThan(sent);
    await page.clock.fastForward(MOVE_TIMEOUT_MS);
  });
  expect(proxy.upgrades).toBe(2);
});

test("a socket that falls silent, or that a proxy closes, is replaced", async ({
  visit,
  reverseProxy: proxy,
}) => {
  const page = await visit({ at: proxy.url, withClock: true });
  const { subscriptions } = framesSentBy(page);
  await inMidHand(page);
  proxy.dropFramesFrom("gateway");
  await page.clock.fastForward(SILENCE_MS);
  await expect.poll(() => subscriptions.length).toBe(2);
  await playOnce(page);
  proxy.closeSocketsNormally();
  await expect.poll(() => subscriptions.length).toBe(3);
  await playOnce(page);
});

test("a ban ends the socket, and the page says why", async ({
  visit,
  reverseProxy: proxy,
  server,
}) => {
  const page = await visit({ at: proxy.url });
  await start(page, "Nino", "Play the computer");
  await ownTurn(page);
  await server.admin("ban", await page.evaluate(() => JSON.parse(localStorage["bura.sign-in"]).id));
  await expect(page.getByRole("alert")).toContainText("banned");
  expect(proxy.count("WatchTable")).toBe(0);
});
