import { fromBinary } from "@bufbuild/protobuf";
import { expect, type Page } from "@playwright/test";
import { AdviseRequestSchema } from "../src/gen/bura/v1/coach_pb";
import { setHidden } from "./company";
import { test } from "./fixtures";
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

/** Fills with the version of each view that the page asks the coach about. */
function viewsAskedBy(page: Page): number[] {
  const versions: number[] = [];
  page.on("request", (request) => {
    const body = request.url().endsWith("/Advise") && request.postDataBuffer();
    if (body) versions.push(Number(fromBinary(AdviseRequestSchema, body).view?.position?.version));
  });
  return versions;
}

for (const [what, hide] of [
  ["tab", setHidden],
  ["panel", (page: Page) => page.keyboard.press("C")],
] as const) {
  test(`a hidden ${what} asks for no advice until it is shown`, async ({ visit }) => {
    const page = await inMidHand(await visit());
    await expect(page.locator(".ranked.best")).toBeVisible();
    await hide(page, true);
    const asked = viewsAskedBy(page);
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
  const guest = await visit({ at: await invitationLink(host, "Nino") });
  await start(guest, "Levan", "Sit here");
  const first = await toAct([host, guest]);
  const second = first === host ? guest : host;
  await expect(second.locator(".coach :not(.stale) > .gauge")).toBeVisible();
  await expect(first.locator(".ranked.best")).toBeVisible();

  // The page's time passes only when told to, however slow this machine is.
  const asked = viewsAskedBy(first);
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
