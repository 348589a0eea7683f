import { expect, type Page } from "@playwright/test";
import { setHidden } from "./company";
import { test } from "./fixtures";
import { viewsAskedBy } from "./frames";
import {
  inMidHand,
  invitationLink,
  making,
  ownTurn,
  playCarelessly,
  start,
  toAct,
  version,
} from "./playing";

for (const [what, hide] of [
  ["tab", setHidden],
  ["panel", (page: Page) => page.keyboard.press("C")],
] as const) {
  test(`a hidden ${what} asks for no advice until it is shown`, async ({ visit }) => {
    const page = await visit();
    const asked = viewsAskedBy(page);
    await inMidHand(page);
    await expect(page.locator(".ranked.best")).toBeVisible();
    await hide(page, true);
    asked.length = 0;
    for (let move = 0; move < 2; move++) {
      await making(page, () => playCarelessly(page));
      await ownTurn(page);
    }
    await hide(page, false);
    await expect(page.locator(".ranked.best")).toBeVisible();
    expect([...new Set(asked)]).toEqual([await version(page)]);
  });
}

test("another seat's turn is asked about only if it lasts", async ({ visit }) => {
  const host = await visit();
  const askedByHost = viewsAskedBy(host);
  const guest = await visit({ at: await invitationLink(host, "Nino") });
  const askedByGuest = viewsAskedBy(guest);
  await start(guest, "Levan", "Sit here");
  const first = await toAct([host, guest]);
  const second = first === host ? guest : host;
  await expect(second.locator(".coach :not(.stale) > .gauge")).toBeVisible();
  await expect(first.locator(".ranked.best")).toBeVisible();

  // The page's time passes only when told to, however slow this machine is.
  const asked = first === host ? askedByHost : askedByGuest;
  asked.length = 0;
  await first.clock.install();
  await first.clock.pauseAt(Date.now() + 2000);
  await making(first, () => first.keyboard.press("R"));
  await first.clock.runFor(300);
  await making(second, () => second.keyboard.press("A"));
  await expect(first.locator(".actions button").first()).toBeVisible();
  // Past the wait's end, in order. A resumed clock may leap there before the page has drawn a frame.
  await first.clock.runFor(200);
  await first.clock.resume();
  await expect(first.locator(".ranked.best")).toBeVisible();
  expect([...new Set(asked)]).toEqual([await version(first)]);
});
