import { expect } from "@playwright/test";
import { Verb } from "../src/gen/bura/v1/game_pb";
import { MatchmakerService } from "../src/gen/bura/v1/matchmaker_pb";
import { TableService } from "../src/gen/bura/v1/table_pb";
import { newAccount } from "./account";
import { test } from "./fixtures";
import { button, open } from "./playing";

test("a list keeps its page and filters on Back and reload, and retries", async ({
  visit,
  server,
}) => {
  const [page, account] = [await visit(), await newAccount(server.url)];
  for (let count = 0; count < 22; count++) {
    const { seating } = await account
      .api(MatchmakerService)
      .playComputer({ rules: { variant: 2 } });
    const tableId = seating?.tableId;
    for await (const { update } of account
      .api(TableService)
      .watchTable({ subscription: { tableId } })) {
      if (update?.kind.case === "event" && update.kind.value.kind.case === "handDealt") {
        await account.api(TableService).resign({ tableId });
      }
    }
  }
  const live = async () => (await account.api(MatchmakerService).listLiveTables({})).seatings;
  await expect.poll(live).toEqual([]);
  await account.open(page, "history");
  const rows = page.locator(".list .outcome");
  await page.getByLabel("Kind").selectOption("Casual");
  await button(page, "Next").click();
  await expect(rows).toHaveCount(2);
  await page.getByRole("link", { name: "Leaderboard" }).click();
  await page.goBack();
  await expect(rows).toHaveCount(2);
  await page.reload();
  await expect(rows).toHaveCount(2);
  await expect(page.getByLabel("Kind")).toHaveValue("false");

  await page.route(/ListMatches/, (route) => route.abort());
  await button(page, "Previous").click();
  await expect(page.getByRole("alert")).toContainText("The server cannot be reached.");
  await page.unroute(/ListMatches/);
  await button(page, "Try again").click();
  await expect(rows).toHaveCount(20);
});

test("Watch refreshes by itself, and filters", async ({ visit, server }) => {
  const name = `Shown ${Date.now()}`;
  const [page, account] = [await visit(), await newAccount(server.url, name)];
  await open(page, "watch");
  await expect(page.locator(".list")).toBeVisible();
  await account.api(MatchmakerService).playComputer({ rules: { variant: 2 }, public: true });
  const row = page.locator("li", { hasText: name });
  await expect(row).toBeVisible();
  for (const [label, hiding] of [
    ["Variant", "3 cards"],
    ["Kind", "Rated"],
    ["Players", "No computer"],
  ] as const) {
    const menu = page.locator(".filters").getByLabel(label);
    await menu.selectOption(hiding);
    await expect(page.locator(".list")).not.toContainText(name);
    await menu.selectOption("All");
    await expect(row).toBeVisible();
  }
});

test("a win by sukhoi says so", async ({ visit, server }) => {
  const [page, host, friend] = [
    await visit(),
    await newAccount(server.url),
    await newAccount(server.url),
  ];
  const terms = { rules: { variant: 2, target: 11, sukhoi: true }, clock: { turnMs: 599_000 } };
  const tableIds = await Promise.all(
    [host, friend].map(async ({ api }, player) => {
      let tableId = "";
      for await (const { state } of api(MatchmakerService).findMatch(terms)) {
        if (state.case === "seating") tableId = state.value.tableId;
      }
      for await (const { update } of api(TableService).watchTable({ subscription: { tableId } })) {
        const view = update?.kind.case === "event" ? update.kind.value.view : undefined;
        // One of them raises at once, and the other folds.
        const wanted = player ? Verb.FOLD : Verb.RAISE;
        const move = view?.legalMoves.find(({ verb }) => verb === wanted) ?? view?.legalMoves[0];
        if (!move) continue;
        const requestId = String(view?.position?.version);
        await api(TableService).makeMove({
          tableId,
          requestId,
          expectedPosition: view?.position,
          move,
        });
      }
      return tableId;
    }),
  );
  await host.open(page, `table/${tableIds[0]}`);
  await expect(page.locator(".plaque.final")).toContainText(
    /7 : 0.*Sukhoi: 7 points or more against none/,
  );
});
