import { expect, type Page } from "@playwright/test";
import { CoachService } from "../src/gen/bura/v1/coach_pb";
import type { View } from "../src/gen/bura/v1/game_pb";
import { TableService } from "../src/gen/bura/v1/table_pb";
import { newAccount } from "./account";
import { SMALL_PHONE, test } from "./fixtures";
import { button, cardsIn, choose, codeOf, speak, verb, withoutSuits } from "./playing";
import { recordOf } from "./records";
import { expectSound } from "./soundness";

const inGrid = (page: Page, name: string) =>
  page.locator(".card-grid").getByRole("button", { name, exact: true });

async function tapIn(page: Page, question: string, ...names: string[]): Promise<void> {
  await expect(page.getByRole("heading", { level: 2 }).first()).toContainText(question);
  for (const name of names) await inGrid(page, name).tap();
}

test("a hand tapped in gets the advice that the same hand gets at a table", async ({
  visit,
  server,
}) => {
  const page = await visit({ device: SMALL_PHONE, at: "#/real-cards" });
  await expect(page.locator(".card-grid button")).toHaveCount(20);
  await expectSound(page);
  await tapIn(page, "face-up trump", "queen of clubs");
  await tapIn(page, "Tap your hand", "ace of hearts", "queen of diamonds", "jack of clubs");
  await page.locator(".hand").getByRole("button", { name: "ace of hearts" }).tap();
  await verb(page, "L").tap();
  await expect(inGrid(page, "ace of hearts")).toBeDisabled();
  await expectSound(page);
  await button(page, "Throw face down").tap();
  await tapIn(page, "what you drew", "king of spades");
  await expect(page.locator(".ranked.best")).toBeVisible();
  await button(page, "Undo").tap();
  await tapIn(page, "what you drew", "ace of spades");
  await expect(page.locator(".hand [data-card=AS]")).toBeVisible();
  await page.reload();

  const account = await newAccount(server.url);
  const moves = "0 lead AH; 1 throw JH";
  const tableId = await account.practise(recordOf(["AH QD JC", "KH JH JD"], "QC", moves));
  const updates = account.api(TableService).watchTable({ subscription: { tableId } });
  let view: View | undefined;
  for await (const { update } of updates) {
    view = update?.kind.case === "event" ? update.kind.value.view : undefined;
    if (view?.legalMoves.length) break;
  }
  const { advice } = await account.api(CoachService).advise({ view });
  await expect(page.locator(".ranked > b")).toHaveText(
    advice?.moves.slice(0, 3).map(({ winChance }) => `${Math.round(100 * winChance)}%`) ?? [],
  );
  const best = advice?.moves[0]?.move?.cards.map(codeOf);
  expect(await cardsIn(page, ".hand .advised")).toEqual(best);
  await button(page, "Why not?").last().tap();
  const move = advice?.moves[2]?.move;
  const { comparison } = await account.api(CoachService).compare({ view, move });
  await expect(page.locator(".why-text")).toHaveText(withoutSuits(comparison?.text));
  await expectSound(page);

  await verb(page, "R").tap();
  await button(page, "Fold").tap();
  await expect(page.locator(".hand-outcome")).toHaveText("Folded · You +1");
  await button(page, "New hand").tap();
  await expect(page.getByLabel("Score: You").locator(":checked")).toHaveText("1");
});

test("an impossible play is refused with the cards at fault", async ({ visit }) => {
  const page = await visit({ device: SMALL_PHONE, at: "#/real-cards" });
  await choose(page, "2 vs 2", "Left");
  await expect(page.locator(".card-grid button")).toHaveCount(36);
  await tapIn(page, "face-up trump", "six of clubs");
  const hand = ["ace", "ten", "king", "queen"].map((rank) => `${rank} of hearts`);
  await tapIn(page, "Tap your hand", ...hand, "six of spades");
  await tapIn(page, "Left", "ace of spades", "seven of diamonds");
  await expect(button(page, "Lead")).toBeDisabled();
  await tapIn(page, "Left", "seven of diamonds", "seven of spades");
  await button(page, "Lead").tap();

  // Each beats the seven, but neither the ace.
  await tapIn(page, "Partner", "ten of spades", "king of spades");
  await button(page, "Beat").tap();
  await expect(page.getByRole("alert")).toContainText("10♠");
  await speak(page, "ka");
  await expect(page.getByRole("alert")).toContainText("ეს კარტები ვერ ჭრის.");
  await expect(page.getByRole("alert").locator(".chip")).toHaveText(["10", "K"]);
  await expectSound(page);
  await button(page, "გატანება").tap();
  await expect(page.getByRole("heading", { level: 2 })).toContainText("მარჯვენა");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("Undo takes back one tap, and the score outlasts it, a declaration and a reload", async ({
  visit,
}) => {
  const page = await visit({ device: SMALL_PHONE, at: "#/real-cards" });
  const [ownScore, undo] = [page.locator(".filters select").first(), button(page, "Undo")];
  await ownScore.selectOption({ label: "4" });
  await tapIn(page, "face-up trump", "queen of clubs");
  await tapIn(page, "Tap your hand", "ace of hearts");
  await undo.tap();
  await expect(page.locator('.card-grid [aria-pressed="true"]')).toHaveCount(0);
  await undo.tap();
  await expect(ownScore.locator(":checked")).toHaveText("4");

  await tapIn(page, "face-up trump", "queen of clubs");
  await tapIn(page, "Tap your hand", "ace of hearts", "ten of hearts", "jack of clubs");
  await expect(verb(page, "L")).toBeVisible();
  await undo.tap();
  await expect(page.locator('.card-grid [aria-pressed="true"]')).toHaveCount(2);
  await inGrid(page, "jack of spades").tap();
  for (const name of ["ace of hearts", "ten of hearts"]) {
    await page
      .locator(".hand")
      .getByRole("button", { name })
      .tap({ position: { x: 15, y: 40 } });
  }
  await verb(page, "L").tap();
  await button(page, "Throw face down").tap();
  await tapIn(page, "what you drew", "king of spades", "king of diamonds");
  await verb(page, "D").tap();
  await button(page, "Our hand").tap();
  await expect(ownScore).toBeVisible();
  await page.reload();
  await expect(ownScore.locator(":checked")).toHaveText("5");
  await expect(page.getByRole("radio", { name: "Opponent" })).toBeChecked();
});
