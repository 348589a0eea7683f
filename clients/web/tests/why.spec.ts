/** Why this move and not that: at the table, from the tutor and in a review. */

import { EventEmitter, once } from "node:events";
import { expect, type Page } from "@playwright/test";
import { Rank, Suit, Verb } from "../src/gen/bura/v1/game_pb";
import { TableService } from "../src/gen/bura/v1/table_pb";
import { newAccount } from "./account";
import { SMALL_PHONE, test } from "./fixtures";
import { button, cardsIn, choose, making, open, speak, tapMove, verb } from "./playing";
import { PROVED_ENDING, recordOf } from "./records";
import { damagedText, expectSound } from "./soundness";

const LEAD_THE_ACE = { verb: Verb.LEAD, cards: [{ rank: Rank.ACE, suit: Suit.CLUBS }] };
const theirs = async (page: Page) => (await cardsIn(page, ".ending .theirs")).sort();

test("the coach says why only when asked, and an ending can be stepped through", async ({
  visit,
  server,
}) => {
  const [page, account] = [await visit({ device: SMALL_PHONE }), await newAccount(server.url)];
  let asked = 0;
  page.on("request", (request) => {
    asked += Number(request.url().endsWith("/Compare"));
  });
  await account.open(page, `table/${await account.practise({ ...PROVED_ENDING, raises: false })}`);
  const rows = page.locator(".ranked-row");
  await expect(rows).toHaveCount(3);
  for (const card of ["AC", "JC", "7C"]) {
    await page
      .locator(`.hand button:has([data-card="${card}"])`)
      .tap({ position: { x: 18, y: 30 } });
  }
  await expect(rows.nth(3).locator(".chip")).toHaveText(["A", "J", "7"]);
  expect(asked).toBe(0);

  await rows.nth(3).getByRole("button", { name: "Why not?" }).tap();
  await expect(page.locator(".why-text")).toContainText("it wins against any play");
  await expect(page.locator(".chances b")).toHaveText(["100%", "0%"]);
  expect(await theirs(page)).toEqual(["6D", "6H", "9C", "KC"]);
  await button(page, "On in this ending").tap();
  await button(page, "On in this ending").tap();
  await expect(page.locator(".ending")).toContainText(/67 : 53.*You win the hand/);
  await expect(button(page, "On in this ending")).toBeDisabled();
  await page.locator(".ending .lines button").last().tap();
  expect(await cardsIn(page, ".ending .ours")).toEqual(["6C"]);
  for (let move = 0; move < 3; move++) await button(page, "On in this ending").tap();
  await expect(page.locator(".ending")).toContainText(/50 : 70.*You lose the hand/);
  await expectSound(page);

  await speak(page, "ka");
  await expect(page.locator(".why-text")).toContainText("ნებისმიერ პასუხზე იგებთ");
  expect(await damagedText(page)).toEqual([]);
});

test("equal moves are a tie, and an answer does not outlast its view", async ({
  visit,
  server,
}) => {
  const [page, account] = [await visit(), await newAccount(server.url)];
  const twins = { ...recordOf(["JS JH JD", "AC 10C KS"], "QC", ""), raises: false };
  await account.open(page, `table/${await account.practise(twins)}`);
  await expect(page.locator(".ranked .tie")).toHaveText(["a tie", "a tie"]);
  await button(page, "Why?").click();
  await expect(page.locator(".why-text")).toContainText("It is a tie");

  const signals = new EventEmitter();
  const moved = once(signals, "moved");
  await page.route(/Compare$/, (route) => moved.then(() => route.continue()));
  await button(page, "Why not?").last().click();
  await expect(page.locator(".asked")).toHaveText("The coach is comparing them…");
  await page.locator(".ranked.best").click();
  await making(page, () => verb(page, "L").click());
  signals.emit("moved");
  await expect(page.locator(".ranked.best")).toBeVisible();
  await expect(page.locator(".asked")).toHaveCount(0);
});

test("an accept that only the score makes right leads with the score", async ({
  visit,
  server,
}) => {
  const [page, account] = [await visit({ device: SMALL_PHONE }), await newAccount(server.url)];
  const weak = { ...recordOf(["JS QH KD", "AC 10C KS"], "QC", "1 raise"), score: [9, 8] };
  await account.open(page, `table/${await account.practise(weak)}`);
  await expect(page.locator(".headline")).toContainText(/Accept\s+for the score/);
  await expect(page.locator(".coach")).toContainText(/Only the score makes this.*Best answer/);
  await button(page, "Why?").tap();
  await expect(page.locator(".why")).toContainText(/the score is the reason.*win the match/);
});

test("the tutor and the review judge the card and the call apart", async ({ visit, server }) => {
  const [page, account] = [await visit(), await newAccount(server.url)];
  const tableId = await account.practise(PROVED_ENDING);
  await account.open(page, `table/${tableId}`);
  await choose(page, "After mistakes");
  await tapMove(page, LEAD_THE_ACE);
  async function expectTheRightCard(where: string) {
    const fault = page.locator(`${where} .fault`).first();
    await expect(fault.locator(".fault-head")).toHaveText(
      "The card: Blunder Chance to win the hand: −100%",
    );
    await expect(fault.locator(".chances .chips").first().locator(".chip")).toHaveText([
      "A",
      "J",
      "7",
      "6",
    ]);
    await expect(fault.locator(".why-text")).toContainText("it wins against any play");
    expect(await theirs(page)).toEqual(["6D", "6H", "9C", "KC"]);
    await expectSound(page);
  }
  await expectTheRightCard(".tutor");

  await account.api(TableService).resign({ tableId });
  await open(page, `review/${tableId}`);
  await expectTheRightCard(".mistake");
  await page.getByRole("link", { name: "See it in the replay" }).click();
  await expectTheRightCard(".replay");
});

test("the tutor speaks up about a declaration that cannot be right", async ({ visit, server }) => {
  const [page, account] = [await visit(), await newAccount(server.url)];
  const short = recordOf(["JS JH JD", "AC 10C QH"], "QC", "0 lead JS; 1 throw QH");
  await account.open(page, `table/${await account.practise({ ...short, raises: false })}`);
  // Even if its code is still on the way when the move is made.
  const signals = new EventEmitter();
  const declared = once(signals, "declared");
  await page.route(/trainer-.*js$/, (route) => declared.then(() => route.continue()));
  await choose(page, "After mistakes");
  await verb(page, "D").click();
  await expect(page.locator(".actions .warning")).toContainText("cannot hold 31");
  await making(page, () => button(page, "Declare anyway").click());
  signals.emit("declared");
  await expect(page.locator(".tutor .fault-head")).toContainText("the pile could not hold 31");
});
