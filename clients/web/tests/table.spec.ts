import { expect, type Page } from "@playwright/test";
import { newAccount } from "./account";
import { PHONE, test } from "./fixtures";
import {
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
import { recordOf } from "./records";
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

test("a prompt asks only for what is still to do", async ({ visit, server }) => {
  const account = await newAccount(server.url);
  const page = await visit();
  async function expectPrompts(hand: string, moves: string, prompts: [string, string][]) {
    const record = recordOf([hand, "KS QS JC"], "QC", moves);
    await account.open(page, `table/${await account.practise(record)}`);
    await ownTurn(page);
    for (const [keys, prompt] of prompts) {
      for (const key of keys) await page.keyboard.press(key);
      await expect(page.locator(".prompt")).toHaveText(prompt);
    }
  }
  // Cards may be picked while a call waits, and then be too many.
  await expectPrompts("AS 10S JD", "1 lead KS; 0 raise; 1 raise", [
    ["12A", "Put 1 card back"],
    ["2", "Beat, or throw"],
    ["3", "That does not beat it: throw, or pick again"],
    ["3", "Pick 1 card, then beat or throw"],
  ]);
  await expectPrompts("AH 10H JD", "1 lead KS QS", [
    ["", "You cannot beat it: pick 2 to throw"],
    ["1", "Pick 1 more card"],
    ["2", "You cannot beat it: throw"],
  ]);
  await expectPrompts("AH 10H JD", "0 raise; 1 accept", [
    ["1", "Lead, or add more of that suit"],
    ["2", "Lead them, or pick others"],
  ]);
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

test("two against two hides nothing on a small phone", async ({ visit, server }) => {
  const account = await newAccount(server.url);
  const hands = ["6H 7H 6D 7D 8D", "AH 9H 8H 9D 10D", "6S 7S 8S 9S JH", "QH KH JD QD KD"];
  const first = "1 lead AH; 2 throw JH; 3 throw QH; 0 throw 6H";
  const widest = "1 lead 9H; 2 malyutka; 3 throw KS KH KD QD JD";
  const page = await visit({ device: PHONE, locale: "ka-GE" });
  const tableId = await account.practise(recordOf(hands, "6C", `${first}; ${widest}`));
  await account.open(page, `table/${tableId}`);
  await expect(page.locator(".laid")).toHaveCount(3);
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
    expect(card?.width, `${width} × ${height}`).toBeGreaterThanOrEqual(height > width ? 36 : 30);
  }
});
