/** The page and the server's list of house rules. Calls reach the real server. */

import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { expect } from "@playwright/test";
import { RulesSchema, Variant } from "../src/gen/bura/v1/game_pb";
import { HouseRuleSchema, ListHouseRulesResponseSchema } from "../src/gen/bura/v1/matchmaker_pb";
import { test } from "./fixtures";
import { button, chooseHouseRules, start } from "./playing";

test("with no list of house rules, only the standard game is played", async ({ visit }) => {
  const page = await visit();
  await chooseHouseRules(page, "Crawford");
  await page.route(/ListHouseRules/, (route) => route.abort());
  await page.reload();
  await start(page, "Nino", "Find a match");
  await expect(page.getByRole("alert")).toContainText("The server cannot be reached");
  await page.getByRole("link", { name: "New match" }).click();
  await button(page, "House rules 1").click();
  await expect(page.getByRole("dialog")).toContainText("cannot list its house rules");
  await button(page, "Clear all").click();
  await button(page, "Done").click();
  await button(page, "Play the computer").click();
  await expect(page.locator(".hand button")).toHaveCount(3);
});

// As for a page that was left open across an upgrade.
test("a rule newer than the page is shown in the server's words, and sent", async ({ visit }) => {
  const page = await visit({ locale: "ka-GE" });
  const field15IsTrue = fromBinary(RulesSchema, Uint8Array.of(15 << 3, 1));
  const rule = create(HouseRuleSchema, {
    name: "open_stock",
    description: "The stock lies face up.",
    variants: [Variant.THREE_CARD],
    choices: [{ value: "false" }, { value: "true", rules: field15IsTrue }],
  });
  await page.route("**/ListHouseRules", async (route) => {
    const list = fromBinary(ListHouseRulesResponseSchema, await (await route.fetch()).body());
    list.houseRules.push(rule);
    const body = Buffer.from(toBinary(ListHouseRulesResponseSchema, list));
    await route.fulfill({ contentType: "application/proto", body });
  });
  await page.reload();
  await chooseHouseRules(page, "open stock");
  await expect(page.locator('dialog [lang="en"]')).toContainText("The stock lies face up.");
  await expect(page.locator(".chosen-terms")).toContainText("open stock");
  await button(page, "თამაშის დაწყება").click();
  await expect(page.getByRole("alert")).toContainText("does not know one of those rules");
});
