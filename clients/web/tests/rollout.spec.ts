/** The page beside servers of another release. Calls reach the real server, edited on the way. */

import {
  create,
  type DescMessage,
  fromBinary,
  type MessageShape,
  toBinary,
} from "@bufbuild/protobuf";
import { expect, type Page } from "@playwright/test";
import { type Rules, RulesSchema, Variant } from "../src/gen/bura/v1/game_pb";
import {
  CreateInvitationRequestSchema,
  OpenRematchResponseSchema,
} from "../src/gen/bura/v1/invitation_pb";
import {
  FindMatchRequestSchema,
  HouseRuleSchema,
  ListHouseRulesResponseSchema,
  PlayComputerRequestSchema,
} from "../src/gen/bura/v1/matchmaker_pb";
import { test } from "./fixtures";
import { button, choose, chooseHouseRules, ownTurn, resign, start } from "./playing";

const UNAVAILABLE = "cannot offer these house rules just now";

type Edit<Schema extends DescMessage> = (message: MessageShape<Schema>) => void;

function edited<Schema extends DescMessage>(schema: Schema, bytes: Buffer, edit: Edit<Schema>) {
  const message = fromBinary(schema, bytes);
  edit(message);
  return Buffer.from(toBinary(schema, message));
}

function editRequests<Schema extends DescMessage>(page: Page, schema: Schema, edit: Edit<Schema>) {
  return page.route(`**/${schema.name.replace(/Request$/, "")}`, (route) => {
    const body = route.request().postDataBuffer() ?? Buffer.of();
    // A stream's message comes after a byte of flags and four of length.
    const isStream = route.request().headers()["content-type"]?.includes("connect+");
    const head = Buffer.from(body.subarray(0, isStream ? 5 : 0));
    const message = edited(schema, body.subarray(head.length), edit);
    if (isStream) head.writeUInt32BE(message.length, 1);
    return route.continue({ postData: Buffer.concat([head, message]) });
  });
}

function editResponses<Schema extends DescMessage>(page: Page, schema: Schema, edit: Edit<Schema>) {
  return page.route(`**/${schema.name.replace(/Response$/, "")}`, async (route) => {
    const body = edited(schema, await (await route.fetch()).body(), edit);
    await route.fulfill({ contentType: "application/proto", body });
  });
}

function forgetMolodka(holder: { rules?: Rules } | undefined): void {
  if (holder?.rules) holder.rules.molodka = false;
}

test("a matchmaker that ignores house rules starts no match", async ({ visit }) => {
  const [page, other] = [await visit(), await visit()];
  await editRequests(page, PlayComputerRequestSchema, forgetMolodka);
  await editRequests(page, FindMatchRequestSchema, forgetMolodka);
  await editRequests(page, CreateInvitationRequestSchema, ({ options }) => forgetMolodka(options));
  const opened: string[] = [];
  page.on(
    "request",
    (request) => /\/Watch(Table|Invitation)/.test(request.url()) && opened.push(request.url()),
  );
  page.on("websocket", (socket) => opened.push(socket.url()));
  for (const each of [page, other]) await choose(each, "7");
  await chooseHouseRules(page, "Molodka");

  for (const way of ["Play the computer", "Invite friends"]) {
    await button(page, way).click();
    await expect(page.locator("form", { has: button(page, way) })).toContainText(UNAVAILABLE);
  }
  await start(other, "Levan", "Find a match");
  await button(page, "Find a match").click();
  await expect(page.locator(".sheet").getByRole("alert")).toContainText(UNAVAILABLE);
  await expect(other.locator(".plaque.final")).toContainText("It counts for nothing");
  expect(opened).toEqual([]);
});

test("a rematch that has lost its house rules is not joined", async ({ visit }) => {
  const page = await visit();
  await editResponses(page, OpenRematchResponseSchema, (each) =>
    forgetMolodka(each.invitation?.options),
  );
  await chooseHouseRules(page, "Molodka");
  await start(page, "Nino", "Play the computer");
  await ownTurn(page);
  await resign(page);
  await button(page, "Rematch").click();
  await expect(page.locator(".plaque .problem")).toContainText("a rematch on other rules");

  const finished = page.url();
  await page.unrouteAll();
  await button(page, "Rematch").click();
  await expect(page).not.toHaveURL(finished);
  await expect(page.locator(".terms")).toHaveText("3 cards · to 11 · Molodka");
});

test("with no list of house rules, only the standard game is played", async ({ visit }) => {
  const page = await visit();
  await chooseHouseRules(page, "Crawford");
  await page.route(/ListHouseRules/, (route) =>
    route.continue({ url: `${route.request().url()}Unknown` }),
  );
  await page.reload();
  await start(page, "Nino", "Find a match");
  await expect(page.getByRole("alert")).toContainText(UNAVAILABLE);
  await page.getByRole("link", { name: "New match" }).click();
  await button(page, "House rules 1").click();
  await expect(page.getByRole("dialog")).toContainText("cannot list its house rules");
  await button(page, "Clear all").click();
  await button(page, "Done").click();
  await button(page, "Play the computer").click();
  await expect(page.locator(".hand button")).toHaveCount(3);
});

test("a rule newer than the page is shown in the server's words, and sent", async ({ visit }) => {
  const page = await visit({ locale: "ka-GE" });
  const field15IsTrue = fromBinary(RulesSchema, Uint8Array.of(15 << 3, 1));
  const rule = create(HouseRuleSchema, {
    name: "open_stock",
    description: "The stock lies face up.",
    variants: [Variant.THREE_CARD],
    choices: [{ value: "false" }, { value: "true", rules: field15IsTrue }],
  });
  await editResponses(page, ListHouseRulesResponseSchema, (list) => list.houseRules.push(rule));
  await page.reload();
  await chooseHouseRules(page, "open stock");
  await expect(page.locator('dialog [lang="en"]')).toContainText("The stock lies face up.");
  await expect(page.locator(".chosen-terms")).toContainText("open stock");
  await button(page, "თამაშის დაწყება").click();
  await expect(page.getByRole("alert")).toContainText("does not know one of those rules");
});
