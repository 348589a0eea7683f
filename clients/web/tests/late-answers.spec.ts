/** A player who does not wait for an answer stays on the page that they have gone to. */

import { expect, type Page, type Route } from "@playwright/test";
import { Variant } from "../src/gen/bura/v1/game_pb";
import { InvitationService } from "../src/gen/bura/v1/invitation_pb";
import { newAccount, newBot, newRegistered } from "./account";
import { idOf } from "./company";
import { test } from "./fixtures";
import { button, fillIn, open, start } from "./playing";

/** The page has dealt with an answer by the time that a later request of its own comes back. */
const roundTrip = (page: Page) =>
  page.evaluate(() => fetch(location.pathname).then((response) => response.text()));

/** The server does what `press` asks at once, but its answer comes after the player has left. */
async function answerLate(page: Page, method: string, press: () => Promise<void>) {
  const isAwaited = (url: string | URL) => String(url).endsWith(`/${method}`);
  const delay = async (route: Route) => {
    const response = await route.fetch();
    await open(page, "how");
    await route.fulfill({ response });
  };
  await page.route(isAwaited, delay, { times: 1 });
  const answered = page.waitForEvent("requestfinished", (request) => isAwaited(request.url()));
  const [request] = await Promise.all([answered, press()]);
  expect((await request.response())?.ok()).toBe(true);
}

async function expectToStayAway(page: Page, method: string, press: () => Promise<void>) {
  await answerLate(page, method, press);
  await roundTrip(page);
  expect(await page.evaluate(() => location.hash)).toBe("#/how");
}

test("a match with the computer waits for a player who went elsewhere", async ({ visit }) => {
  const page = await visit();
  await expectToStayAway(page, "PlayComputer", () => start(page, "Nino", "Play the computer"));
  await open(page, "");
  await expect(page.locator(".unfinished")).toHaveCount(1);
});

test("so does one chosen in the queue", async ({ visit }) => {
  const page = await visit();
  await start(page, "Nino", "Find a match");
  const press = () => button(page, "Play the computer instead").click();
  await expectToStayAway(page, "PlayComputer", press);
});

test("so does practice from a replay", async ({ visit, server }) => {
  const [page, nino] = [await visit(), await newAccount(server.url)];
  await nino.open(page, `replay/${await nino.playBadly()}`);
  await expectToStayAway(page, "PlayComputer", () => button(page, "Play from here").click());
});

test("a newcomer who leaves the lobby keeps their name, and joins no queue", async ({ visit }) => {
  const page = await visit();
  // The page that they go to signs in as an onlooker, and that answer comes last.
  const named = page.waitForEvent("requestfinished", (request) =>
    Boolean(request.postData()?.includes("Nino")),
  );
  await page.route(/SignInAsGuest/, async (route) => {
    const response = await route.fetch();
    if (route.request().postData()?.includes("Nino")) {
      await Promise.all([page.waitForRequest(/SignInAsGuest/), open(page, "how")]);
    } else {
      await named;
      await roundTrip(page);
    }
    await route.fulfill({ response });
  });
  await Promise.all([page.waitForResponse(/CoachService/), start(page, "Nino", "Find a match")]);
  await expect(page.getByRole("link", { name: "Nino" })).toBeVisible();
  expect(await page.evaluate(() => location.hash)).toBe("#/how");
});

test("an invitation is made without moving its host", async ({ visit }) => {
  const page = await visit();
  await expectToStayAway(page, "CreateInvitation", () => start(page, "Nino", "Invite friends"));
  await open(page, "");
  await expect(page.getByRole("link", { name: "Return to your invitation" })).toBeVisible();
});

test("an invitation is called off without moving its host", async ({ visit }) => {
  const page = await visit();
  await start(page, "Nino", "Invite friends");
  await expectToStayAway(page, "LeaveInvitation", () => button(page, "Call it off").click());
});

test("a challenge is sent without moving its sender", async ({ visit, server }) => {
  const [nino, levan] = [await visit(), await visit()];
  await (await newAccount(server.url, "Levan")).open(levan, "");
  await (await newAccount(server.url)).open(nino, `challenge/${await idOf(levan)}`);
  await expectToStayAway(nino, "CreateChallenge", () => button(nino, "Send the challenge").click());
  await expect(button(levan, "Accept")).toBeVisible();
});

test("a table at which someone waits does take the player there", async ({ visit, server }) => {
  const [page, levan] = [await visit(), await newAccount(server.url, "Levan")];
  await (await newAccount(server.url)).open(page, "leaders");
  const options = { rules: { variant: Variant.THREE_CARD } };
  await levan.api(InvitationService).createChallenge({ accountId: await idOf(page), options });
  await answerLate(page, "JoinInvitation", () => button(page, "Accept").click());
  await expect(page).toHaveURL(/#\/table\//);
});

test("a player who is found is not shown over another page", async ({ visit, server }) => {
  await newBot(server.url, "Sought");
  const page = await visit({ at: "#/players" });
  await page.getByRole("textbox").fill("Sought");
  await expectToStayAway(page, "GetProfile", () => button(page, "Find").click());
});

test("signing in leaves the player where they went", async ({ visit, server }) => {
  await newRegistered(server.url, "Hasty");
  const page = await visit({ at: "#/account" });
  await expectToStayAway(page, "SignIn", () => fillIn(page, "Sign in", "Hasty", "known to one"));
});

test("so does signing out", async ({ visit, server }) => {
  const page = await visit();
  await (await newRegistered(server.url, "Leaver")).open(page, "account");
  await expectToStayAway(page, "SignOut", () => button(page, "Sign out").click());
});

test("a tournament is made without moving its maker", async ({ visit, server }) => {
  const page = await visit();
  await (await newRegistered(server.url, "Maker")).open(page, "new-tournament");
  await page.getByLabel("The tournament's name").fill("Friday club");
  const press = () => button(page, "Make the tournament").click();
  await expectToStayAway(page, "CreateTournament", press);
});
