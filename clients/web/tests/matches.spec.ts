/** A whole match in each variant, from the lobby to its record. */

import { expect, type Page } from "@playwright/test";
import { PHONE, test } from "./fixtures";
import {
  button,
  choose,
  followTheCoach,
  open,
  playCarelessly,
  playToTheEnd,
  replayedScore,
  start,
} from "./playing";
import { expectSound } from "./soundness";

const TARGET = 3;

/** Opens the review, and checks the score on the screen against the rules. */
async function expectTrueScore(page: Page): Promise<void> {
  const shown = (await page.locator(".final-score").innerText()).split(" : ").map(Number);
  expect(Math.max(...shown)).toBeGreaterThanOrEqual(TARGET);
  await expectSound(page);
  await page.locator('.plaque a[href*="review"]').click();
  expect(await replayedScore(page)).toEqual(shown);
}

test("two against two, by touch on a phone, in Georgian", async ({ visit }) => {
  const page = await visit({ device: PHONE, locale: "ka-GE" });
  await choose(page, "2 × 2", String(TARGET));
  await page.getByLabel("თქვენი სახელი").fill("ნინო");
  await button(page, "თამაშის დაწყება").tap();
  await expect(page.locator(".hand button")).toHaveCount(5);
  await expect(page.locator(".seat")).toHaveCount(4);
  await playToTheEnd(page, async () => {
    const reason = page.locator(".ranked.best small, .for-the-score");
    expect(await reason.innerText()).not.toMatch(/[a-z]/i);
    await followTheCoach(page, "tap");
  });
  await expect(page.getByRole("log", { name: "სვლები" })).toContainText("დავი");
  await expectTrueScore(page);
});

test("five-card by keyboard, then its review", async ({ visit }) => {
  const page = await visit();
  await choose(page, "5 cards", String(TARGET));
  await start(page, "Nino", "Play the computer");
  await expect(page.getByText("Chance to win the hand", { exact: true })).toBeVisible();
  await page.keyboard.press("C");
  await expect(page.getByText("Chance to win the hand", { exact: true })).toBeHidden();
  await playToTheEnd(page, () => playCarelessly(page));
  await expectTrueScore(page);
  await expect(page.locator(".graph")).toBeVisible({ timeout: 120_000 });
});

test("three-card by mouse with the coach, then its history", async ({ visit }) => {
  const page = await visit();
  await choose(page, "3 cards", String(TARGET), "Strong");
  await start(page, "Nino", "Play the computer");
  await expect(page.locator(".hand button")).toHaveCount(3);
  await expect(page.locator(".top-bar")).toContainText(`3 cards · to ${TARGET}`);
  await playToTheEnd(page, () => followTheCoach(page, "click"));
  const score = await page.locator(".final-score").innerText();
  await expectTrueScore(page);
  await expect(async () => {
    await open(page, "history");
    await page.reload();
    await expect(page.locator(".outcome b")).toHaveText(score, { timeout: 2000 });
  }).toPass();
  await expectSound(page);
});
