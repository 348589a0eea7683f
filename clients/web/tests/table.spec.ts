import { expect, type Page } from "@playwright/test";
import { PHONE, test } from "./fixtures";
import {
  button,
  choose,
  inMidHand,
  invitationLink,
  layCard,
  making,
  ownTurn,
  playCarelessly,
  start,
  toAct,
  verb,
} from "./playing";
import { overlaps } from "./soundness";

const listed = (page: Page) => page.locator(".moves p").allInnerTexts();

/** How far the list's last line is below what can be seen of the list, or of the page. */
const belowSight = (page: Page) =>
  page.locator(".moves .scroller").evaluate((log) => {
    const last = [...log.querySelectorAll("p")].at(-1);
    return (
      (last?.getBoundingClientRect().bottom ?? 0) -
      Math.min(log.getBoundingClientRect().bottom, innerHeight)
    );
  });

test("the list of moves follows the game past calls, and outlasts a reload", async ({ visit }) => {
  const host = await visit({ device: { viewport: { width: 1280, height: 720 } } });
  const friend = await visit({ at: await invitationLink(host, "Nino") });
  await start(friend, "Dato", "Sit here");
  const press = async (key: string) => {
    const page = await toAct([host, friend]);
    await making(page, () => (key ? verb(page, key).click() : layCard(page)));
  };
  for (const key of ["", "", "R", "F", "R", "F", "", "", "R", "A", "", "R", "A", "", ""]) {
    await press(key);
    if (key === "R") await expect((await toAct([host, friend])).locator(".call-sum")).toBeVisible();
    await expect.poll(() => belowSight(host)).toBeLessThan(2);
  }
  await toAct([host, friend]);
  await expect(host.locator(".line-taken")).toHaveCount(3);
  const lines = await listed(host);
  expect(lines.filter((line) => /^Hand \d|accepts|folds/.test(line))).toHaveLength(7);

  await host.reload();
  await expect.poll(() => listed(host)).toEqual(lines);
  expect(await belowSight(host)).toBeLessThan(2);

  // A browser that never saw the match has only this hand to go by.
  await host.evaluate(() => localStorage.removeItem("bura.tables"));
  await host.reload();
  const thisHand = lines.slice(lines.findLastIndex((line) => line.startsWith("Hand 3")));
  await expect.poll(() => listed(host)).toEqual(thisHand);
});

test("a prompt asks only for what is still to do", async ({ visit }) => {
  const host = await visit();
  const friend = await visit({ at: await invitationLink(host, "Nino") });
  await start(friend, "Dato", "Sit here");
  const leader = await toAct([host, friend]);
  const other = leader === host ? friend : host;
  await leader.keyboard.press("1");
  await expect(leader.locator(".prompt")).toHaveText(/^Lead it|^Lead, or add|bura/);

  // Cards may be picked ahead of the turn, and then be too many.
  for (const key of ["1", "2"]) await other.keyboard.press(key);
  await making(leader, () => verb(leader, "L").click());
  await expect(other.locator(".prompt")).toHaveText("Put 1 card back");
  await other.keyboard.press("2");
  await expect(other.locator(".prompt")).toHaveText(/^Beat, or throw|: throw/);
  await expect(other.locator(".prompt")).not.toContainText(/pick \d/i);
});

test("a prompt asks for nothing while the connection is dead", async ({ visit }) => {
  const page = await inMidHand(await visit());
  await expect(page.locator(".prompt.own")).toBeVisible();
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 2000);
  await page.context().setOffline(true);
  await expect(page.locator(".prompt")).toHaveText("");
  await page.clock.resume();
  await expect(page.locator(".prompt")).toHaveText("Reconnecting… Your seat is kept.");
  await playCarelessly(page);
  await expect(page.locator(".prompt")).toHaveText("Reconnecting… Your move will be sent.");
  await making(page, () => page.context().setOffline(false));
});

test("two against two hides nothing on a small phone", async ({ visit }) => {
  const page = await visit({ device: PHONE, locale: "ka-GE" });
  await choose(page, "2 × 2");
  await button(page, "თამაშის დაწყება").tap();
  const isFull = async () =>
    (await page.locator(".laid").count()) > 1 && (await page.locator(".pile b").count()) > 0;
  while ((await ownTurn(page)) && !(await isFull())) {
    await making(page, () => playCarelessly(page));
  }
  for (const [width, height] of [
    [375, 553],
    [320, 568],
    [390, 720],
    [667, 375],
    [1440, 900],
  ] as const) {
    await page.setViewportSize({ width, height });
    const parts = ".laid > .tag, .laid, .plate, .pile, .stock, .hand, .prompt span, .scoreboard";
    await expect.poll(() => overlaps(page, parts), `${width} × ${height}`).toEqual([]);
    const card = await page.locator(".laid .card").first().boundingBox();
    expect(card?.width, `${width} × ${height}`).toBeGreaterThanOrEqual(36);
  }
});
