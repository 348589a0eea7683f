import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { DecisionKind, PuzzleService } from "../src/gen/bura/v1/puzzle_pb";
import { type Account, newAccount } from "./account";
import { PHONE, test } from "./fixtures";
import { button, open, speak, start, tapMove, withoutSuits } from "./playing";
import { expectSound } from "./soundness";

const PUZZLES = new URL(
  "../../../services/coach/bura_coach/trainer/puzzles/puzzles.jsonl",
  import.meta.url,
);

async function puzzleOn(page: Page): Promise<string> {
  const address = await page.locator('.talk a[href^="#/puzzle/"]').getAttribute("href");
  return decodeURIComponent(address?.split("/")[2] ?? "");
}

/** The moves of the puzzle on show, best first, as an attempt by another account is told them. */
async function solutionOn(page: Page, other: Account) {
  const [puzzles, puzzleId] = [other.api(PuzzleService), await puzzleOn(page)];
  const move = (await puzzles.getPuzzle({ puzzleId })).puzzle?.view?.legalMoves[0];
  const { solution } = await puzzles.attemptPuzzle({ puzzleId, move });
  const [best, worst] = [solution?.moves[0]?.move, solution?.moves.at(-1)?.move];
  if (!best || !worst) throw new Error(`Puzzle ${puzzleId} has no moves.`);
  return { best, worst };
}

test("a failed puzzle lowers the rating, and comes back until it is solved", async ({
  visit,
  server,
}) => {
  const other = await newAccount(server.url);
  const page = await visit({ device: PHONE, at: "#/learn" });
  await page.getByRole("link", { name: "Daily puzzle" }).tap();
  const daily = await puzzleOn(page);
  expect(daily).toBe((await other.api(PuzzleService).getDailyPuzzle({})).puzzle?.id);
  await expect(page.locator(".standing")).toHaveText("Puzzle rating 1500");
  await expect(page.locator(".advised, .ranked")).toHaveCount(0);
  await expectSound(page);
  const { best, worst } = await solutionOn(page, other);
  await tapMove(page, worst);
  await expect(page.locator(".verdict")).toContainText("Not the best.");
  await expect(page.locator(".standing")).toContainText(/−\d+ 0 of 1 solved/);
  await expect(page.locator(".hand .advised")).toHaveCount(best.cards.length);
  await expectSound(page);

  // Another language is not another attempt.
  const rating = await page.locator(".standing b").allInnerTexts();
  await speak(page, "ka");
  await expect(page.locator(".verdict")).not.toContainText(/[a-z]{3}/);
  await expect(page.locator(".standing b")).toHaveText(rating);
  await speak(page, "en");

  await open(page, "learn");
  await page.getByRole("link", { name: "Your mistakes (1)" }).tap();
  expect(await puzzleOn(page)).toBe(daily);
  await tapMove(page, best);
  await expect(page.locator(".verdict")).toContainText("Right!");
  await button(page, "Next puzzle").tap();
  await expect(page.getByText("No mistakes are waiting.")).toBeVisible();
});

test("puzzles of one kind follow each other, and a solved one raises the rating", async ({
  visit,
  server,
}) => {
  const other = await newAccount(server.url);
  const kindOn = async (page: Page) =>
    (await other.api(PuzzleService).getPuzzle({ puzzleId: await puzzleOn(page) })).puzzle?.kind;
  const page = await visit({ at: "#/puzzles/answers" });
  const first = await puzzleOn(page);
  expect(await kindOn(page)).toBe(DecisionKind.ANSWER);
  await tapMove(page, (await solutionOn(page, other)).best);
  await expect(page.locator(".standing")).toContainText(/\+\d+ 1 of 1 solved/);
  await page.keyboard.press("Enter");
  await expect(page.locator(".task")).toBeVisible();
  expect(await puzzleOn(page)).not.toBe(first);
  expect(await kindOn(page)).toBe(DecisionKind.ANSWER);
  await page.getByLabel("Kind").selectOption({ label: "Leads" });
  await expect.poll(() => kindOn(page)).toBe(DecisionKind.LEAD);

  await open(page, "puzzle/no-such");
  await expect(page.getByRole("alert")).toContainText("puzzle");
});

test("puzzles for a cause say why, and a retired one still opens", async ({ visit, server }) => {
  const other = await newAccount(server.url);
  const puzzles = other.api(PuzzleService);
  const [cause] = (await puzzles.listPuzzleThemes({})).causes;
  const page = await visit({ at: `#/puzzles/cause/${cause?.id}` });
  await expect(page.getByLabel("Habit to mend").locator(":checked")).toHaveText(`${cause?.title}`);
  const [puzzleId, { worst }] = [await puzzleOn(page), await solutionOn(page, other)];
  const mined = readFileSync(PUZZLES, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(mined.find(({ id }) => id === puzzleId).causes).toContain(cause?.id);
  await tapMove(page, worst);
  const { solution } = await puzzles.attemptPuzzle({ puzzleId, move: worst });
  await expect(page.locator(".verdict")).toContainText(withoutSuits(solution?.comparison?.text));
  await expect(page.locator(".retired")).toHaveCount(0);

  await open(page, `puzzle/${mined.find(({ figures }) => figures === null).id}`);
  await expect(page.locator(".retired")).toContainText("This puzzle is retired");
  await tapMove(page, (await solutionOn(page, other)).best);
  await expect(page.locator(".verdict")).toContainText("Right!");
  await expect(page.locator(".standing .up, .standing .down")).toHaveCount(0);
});

test("nothing advises a player who is seated in a rated match", async ({ visit }) => {
  const pages = [await visit(), await visit()];
  for (const [index, page] of pages.entries()) {
    await page.getByLabel("Rated, with no coach").check();
    await start(page, `Player ${index}`, "Find a match");
  }
  const [page] = pages as [Page];
  await expect(page.locator(".hand button")).toHaveCount(3);
  await expect(page.locator(".coach, .take-back")).toHaveCount(0);
  for (const name of ["lesson/values", "puzzles", "progress", "real-cards"]) {
    await open(page, name);
    await expect(page.getByRole("alert"), name).toContainText("rated or tournament match");
    await expect(page.locator(".board, .card-grid")).toHaveCount(0);
  }
});
