import { EventEmitter, once } from "node:events";
import { fromBinary } from "@bufbuild/protobuf";
import { expect } from "@playwright/test";
import { Label } from "../src/gen/bura/v1/coach_pb";
import { Variant } from "../src/gen/bura/v1/game_pb";
import { ProgressService } from "../src/gen/bura/v1/progress_pb";
import { ReplayService, StreamReviewResponseSchema } from "../src/gen/bura/v1/replay_pb";
import { TableService } from "../src/gen/bura/v1/table_pb";
import { newAccount } from "./account";
import { PHONE, test } from "./fixtures";
import { button, cardsIn, choose, open, withoutSuits } from "./playing";
import { expectSound } from "./soundness";

const MOST_MISTAKES_OF_A_MATCH = 10;

test("a match is replayed from a seat or open, by its links, and played on from", async ({
  visit,
  server,
}) => {
  const account = await newAccount(server.url);
  const tableId = await account.playBadly();
  const { hands } = JSON.parse((await account.api(TableService).getRecord({ tableId })).recordJson);
  const page = await visit();
  const shown = async (where: string) => (await cardsIn(page, where)).sort();
  await account.open(page, `review/${tableId}`);
  await page.getByRole("link", { name: "Replay the match" }).click();
  await expect(page.locator(".step")).toHaveText(`Hand 1 · move 0 of ${hands[0].moves.length}`);
  await expect(button(page, "Previous move")).toBeDisabled();
  expect(await shown(".study")).toEqual([...hands[0].cards[0], hands[0].stock.at(-1)].sort());

  for (const [made, move] of hands[0].moves.entries()) {
    await page.keyboard.press("ArrowRight");
    await expect(page.locator(".step")).toContainText(`move ${made + 1} of`);
    const [seat, verb, ...cards] = move.split(" ");
    const isHidden = seat === "1" && verb === "throw";
    if (!cards.length) continue;
    const laid = await shown(`.laid.${seat === "0" ? "near" : "far"}`);
    expect(cards.filter((card: string) => laid.includes(card))).toEqual(isHidden ? [] : cards);
  }
  await expect(page.locator(".hand-outcome")).toBeVisible();
  await expect(button(page, "Play from here")).toBeDisabled();

  await button(page, "Next move").click();
  await choose(page, "All open");
  await expect(page).toHaveURL(new RegExp(`#/replay/${tableId}/2-0-seat0-open$`));
  await page.reload();
  await expect.poll(() => shown(".open-cards")).toEqual([...hands[1].cards[1]].sort());
  await expect(page.locator(".stock-order .chip")).toHaveCount(hands[1].stock.length);
  await expect(page.locator(".graph .now")).toBeAttached();
  await expectSound(page);

  await page.getByRole("combobox", { name: "Seat" }).selectOption({ label: "Computer" });
  await expect.poll(() => shown(".hand")).toEqual([...hands[1].cards[1]].sort());
  await expect(page.locator(".scoreboard span:has(> bdi)")).toHaveText(["Nino", "Computer"]);
  await button(page, "Play from here").click();
  await expect(page.locator(".terms")).toContainText("Practice");
  await expect.poll(() => shown(".hand")).toEqual([...hands[1].cards[1]].sort());

  const stranger = await visit({ at: `#/replay/${tableId}/2-0-open` });
  await expect(stranger.getByRole("alert")).toContainText("seat");
  await expect(stranger.locator("[data-card]")).toHaveCount(0);
});

test("a review steps through a match's mistakes by keyboard, and says why", async ({
  visit,
  server,
}) => {
  const [page, account] = [await visit(), await newAccount(server.url)];
  const tableId = await account.playBadly(Variant.FIVE_CARD);
  await account.open(page, `review/${tableId}`);
  await expect(page.locator(".tallies")).toContainText("Luck", { timeout: 120_000 });
  const { review } = await account.api(ReplayService).getReview({ tableId });
  const own = review?.decisions.filter(({ seat, label }) => seat === 0 && label) ?? [];
  const { inaccuracies, mistakes, blunders } = review?.seats[0] ?? {};
  await expect(page.locator(".tallies [class^=label]")).toHaveText(
    [inaccuracies, mistakes, blunders].map(String),
  );
  for (const [step, { card }] of own.entries()) {
    await expect(page.locator(".step")).toHaveText(`${step + 1} / ${own.length}`);
    await expect(page.locator(".mark").nth(step)).toHaveAttribute("aria-pressed", "true");
    await expect(page.locator(".fault")).toContainText(withoutSuits(card?.comparison?.text));
    await page.keyboard.press("ArrowRight");
  }
  await expectSound(page);
});

test("a review shows its first hand alone, and goes on after its stream breaks", async ({
  visit,
  server,
}) => {
  const [page, account] = [await visit(), await newAccount(server.url)];
  const tableId = await account.playBadly();
  const signals = new EventEmitter();
  const [cut, mended] = [once(signals, "cut"), once(signals, "mended")];
  let streams = 0;
  await page.route(/StreamReview$/, async (route) => {
    if (streams++) return mended.then(() => route.continue());
    const response = await route.fetch({ timeout: 120_000 });
    const whole = await response.body();
    // Each message follows a byte of flags and four of length.
    const body = whole.subarray(0, 5 + whole.readUInt32BE(1));
    await route.fulfill({ response, body });
    signals.emit("cut", body.subarray(5));
  });
  await account.open(page, `review/${tableId}`);
  const { kind } = fromBinary(StreamReviewResponseSchema, (await cut)[0]);
  if (kind.case !== "hand") throw new Error("The stream did not begin with a hand.");
  const { decisions, totalCount } = kind.value;
  await expect(page.locator(".judging")).toHaveText(
    `${decisions.length} of ${totalCount} moves judged`,
  );
  await expect(page.locator(".mark")).toHaveCount(decisions.filter(({ label }) => label).length);
  await expect(page.locator(".review")).toContainText("only the moves judged so far");
  await expect(page.locator(".tallies")).not.toContainText("Luck");

  signals.emit("mended");
  await expect(page.locator(".tallies")).toContainText("Luck");
  await expect(page.locator(".judging")).toHaveText(`${totalCount} of ${totalCount} moves judged`);
  await expect(page.locator(".problem")).toHaveCount(0);
});

test("progress judges a new match by cause, and its mistakes come back as puzzles", async ({
  visit,
  server,
}) => {
  const account = await newAccount(server.url);
  const tableId = await account.playBadly();
  const progress = () => account.api(ProgressService).getProgress({});
  await expect.poll(async () => (await progress()).unreviewedTableIds).toEqual([tableId]);
  const page = await visit({ device: PHONE });
  await account.open(page, "progress");
  await expect(page.locator(".trend .plot a")).toHaveCount(1);
  const { total, kinds, causes } = await progress();
  const figure = `${(100 * (total?.givenAwayPerDecision ?? 0)).toFixed(1)}%`;
  const counts = [total?.inaccuracies, total?.mistakes, total?.blunders].map(String);
  await expect(page.locator(".tallies b")).toHaveText([figure, ...counts]);
  await expect(page.locator(".by-kind small")).toHaveText(
    kinds.map(({ decisions }) => new RegExp(`^${decisions} decision`)),
  );
  await expect(page.locator(".by-cause summary b")).toHaveText(causes.map(({ title }) => title));
  await expectSound(page);
  for (const { tally, lessonId, puzzleCount } of causes) {
    await expect(page.locator(`a[href="#/lesson/${lessonId}"]`).first()).toBeAttached();
    await expect(page.locator(`a[href="#/puzzles/cause/${tally?.causeId}"]`)).toHaveCount(
      Math.min(1, puzzleCount),
    );
  }

  const { review, kept } = await account.api(ReplayService).getReview({ tableId });
  expect(kept).toBe(true);
  const own = review?.decisions.filter(({ seat, label }) => seat === 0 && label) ?? [];
  await page.locator(".trend .plot a").tap();
  await expect(page.locator(".mark")).toHaveCount(own.length);
  await page.getByRole("link", { name: "See it in the replay" }).tap();
  await expect(page).toHaveURL(new RegExp(`/${own[0]?.hand}-${(own[0]?.number ?? 0) - 1}-seat0$`));
  await expect(page.locator(".fault").first()).toContainText("The card: ");

  await open(page, "learn");
  const mistakes = own.filter(({ label }) => label >= Label.MISTAKE).length;
  const due = Math.min(mistakes, MOST_MISTAKES_OF_A_MATCH);
  await page.getByRole("link", { name: `Your mistakes (${due})` }).tap();
  await expect(page.locator(".board .actions button").first()).toBeVisible();
});
