import { expect, type Page } from "@playwright/test";
import { Rank, Suit, Verb } from "../src/gen/bura/v1/game_pb";
import { newAccount } from "./account";
import { PHONE, test } from "./fixtures";
import { adviceGivenTo } from "./frames";
import {
  button,
  cardsIn,
  choose,
  invitationLink,
  layCard,
  making,
  ownTurn,
  playCarelessly,
  start,
  tapMove,
  toAct,
  verb,
} from "./playing";
import { recordOf } from "./records";
import { expectSound } from "./soundness";

const listed = (page: Page) => page.locator(".moves p").allInnerTexts();

async function atAnotherTable(page: Page, leave: () => Promise<void>): Promise<void> {
  const address = page.url();
  await leave();
  await expect(page).not.toHaveURL(address);
  await ownTurn(page);
}

test("a move is taken back, at a table that then is marked as practice", async ({ visit }) => {
  const page = await visit();
  await start(page, "Nino", "Play the computer");
  // Into the second hand, so that there is an earlier one to keep.
  while ((await ownTurn(page)) && (await page.locator(".line-deal").count()) < 2) {
    const fold = verb(page, "F");
    await making(page, async () => ((await fold.count()) ? fold.click() : playCarelessly(page)));
  }
  const [cards, lines] = [await cardsIn(page, ".felt"), await listed(page)];
  await making(page, () => playCarelessly(page));
  await ownTurn(page);
  await expect(page.locator(".terms")).not.toContainText("Practice");

  await button(page, "Take back").click();
  await expect(page.locator(".take-back")).toContainText("This match then becomes practice");
  await atAnotherTable(page, () => button(page, "Yes, take it back").click());
  await expect(page.locator(".terms")).toContainText("Practice");
  expect(await cardsIn(page, ".felt")).toEqual(cards);
  await expect.poll(() => listed(page)).toEqual(lines);
  await expectSound(page);

  // Now it costs nothing, so it does not ask.
  await making(page, () => playCarelessly(page));
  await atAnotherTable(page, () => page.keyboard.press("Z"));
  await page.reload();
  await ownTurn(page);
  expect(await cardsIn(page, ".felt")).toEqual(cards);
  await expect.poll(() => listed(page)).toEqual(lines);
  await page.getByRole("link", { name: "Play", exact: true }).click();
  await expect(page.getByRole("link", { name: "Return to your match" })).toHaveCount(1);
});

test("the quiet tutor speaks only after a mistake, and offers the move back", async ({
  visit,
  server,
}) => {
  const account = await newAccount(server.url);
  const withBura = recordOf(["AC 10C KC", "JS JH JD"], "QC", "1 raise");
  const page = await visit({ device: PHONE });
  const advised = adviceGivenTo(page);
  await account.open(page, `table/${await account.practise(withBura)}`);
  await expect(page.locator(".actions .advised")).toBeVisible();
  await choose(page, "After mistakes");
  await expect(page.locator(".advised, .ranked, .gauge")).toHaveCount(0);

  await button(page, "Fold").tap();
  const tutor = page.getByRole("alert", { name: "Coach" });
  await expect(tutor).toContainText(
    /Played: Fold.*The call: Blunder Chance to win the match: −\d+%/,
  );
  await expect(tutor.locator(".why-text")).toContainText("rather than fold");
  await expectSound(page);
  await atAnotherTable(page, () => tutor.getByRole("button", { name: "Take back" }).tap());
  await expect(page.locator(".scoreboard b")).toHaveText(["0", "0"]);
  await expect(page.locator(".prompt")).toContainText("Davi!");

  const given = advised.length;
  await making(page, () => button(page, "Se ×3").tap());
  await expect.poll(() => advised.length).toBeGreaterThan(given);
  await ownTurn(page);
  await expect(tutor).toHaveCount(0);
});

test("the counting tutor hides the piles, and asks what is in them", async ({ visit, server }) => {
  const account = await newAccount(server.url);
  const moves = "0 lead AS KS; 1 throw JH JD";
  const record = recordOf(["AS KS AH", "JH JD QD"], "QC", moves);
  const page = await visit({ device: PHONE });
  await account.open(page, `table/${await account.practise({ ...record, raises: false })}`);
  await expect(page.locator(".piles")).toBeVisible();
  await choose(page, "Counting");
  await expect(page.locator(".tutor")).toContainText("How many points have you seen taken?");
  await expect(page.locator(".piles, .gauge, .advised")).toHaveCount(0);
  await expectSound(page);
  await page.getByRole("spinbutton", { name: "You" }).fill("14");
  await page.keyboard.press("Enter");
  await expect(page.locator(".tutor")).toContainText("You: 15, not 14.");
  await expect(page.locator(".tutor .chip")).toHaveText(["A", "K"]);
  await button(page, "Play on").tap();

  // The other seat has drawn no trump, and cannot beat an ace.
  await tapMove(page, { verb: Verb.LEAD, cards: [{ rank: Rank.ACE, suit: Suit.HEARTS }] });
  await page.getByRole("spinbutton", { name: "You" }).fill("26");
  await expect(page.locator(".line-taken")).toHaveCount(1);
  await button(page, "Check").tap();
  await expect(page.locator(".tutor")).toContainText(/26 is right.*1 of 2 right/);
});

test("nothing is taken back at a table with another person", async ({ visit }) => {
  const host = await visit();
  const friend = await visit({ at: await invitationLink(host, "Nino") });
  await start(friend, "Dato", "Sit here");
  const page = await toAct([host, friend]);
  await making(page, () => layCard(page));
  await expect(button(page, "Take back")).toHaveCount(0);
});
