import { expect, type Page } from "@playwright/test";
import { test } from "./fixtures";
import { invitationLink, making, start, toAct } from "./playing";

declare global {
  /** The page's real audio context, and its state as each tone was scheduled. */
  var heard: { context?: AudioContext; tones: string[] };
}

async function listenTo(page: Page): Promise<void> {
  await page.evaluate(() => {
    globalThis.heard = { tones: [] };
    const { start } = OscillatorNode.prototype;
    OscillatorNode.prototype.start = function (when) {
      heard.context = this.context as AudioContext;
      heard.tones.push(this.context.state);
      start.call(this, when);
    };
  });
  await page.getByText("Pace, sound and keys").click();
  await page.getByLabel("Sound", { exact: true }).check();
}

const tones = (page: Page) => page.evaluate(() => heard.tones);
const state = (page: Page) => page.evaluate(() => heard.context?.state);

function interrupt(page: Page, how: "suspend" | "close"): Promise<void> {
  return page.evaluate(async (method) => {
    await heard.context?.[method]();
    heard.tones = [];
  }, how);
}

test("sound comes back after an interruption", async ({ visit }) => {
  const host = await visit();
  const guest = await visit({ at: await invitationLink(host, "Nino") });
  await start(guest, "Levan", "Sit here");
  const page = await toAct([host, guest]);
  const other = page === host ? guest : host;
  const call = (by: Page) => making(by, () => by.locator(".actions .call").click());
  await listenTo(page);
  await call(page);
  await expect.poll(() => tones(page)).toEqual(["running", "running"]);

  await test.step("by itself, for the other player's move", async () => {
    await interrupt(page, "suspend");
    await call(other);
    await expect.poll(() => tones(page)).toEqual(["running", "running"]);
  });

  await test.step("at a gesture, which some browsers wait for", async () => {
    await interrupt(page, "suspend");
    expect(await state(page)).toBe("suspended");
    await page.keyboard.press("Escape");
    await expect.poll(() => state(page)).toBe("running");
  });

  await test.step("on a new context, if the browser closed the old one", async () => {
    await interrupt(page, "close");
    await call(page);
    await expect.poll(() => tones(page)).toEqual(["running", "running"]);
  });
});
