/** Open tables, challenges and contacts, with a player who leaves at each step. */

import { expect, type Page } from "@playwright/test";
import { AccountService } from "../src/gen/bura/v1/account_pb";
import { InvitationService } from "../src/gen/bura/v1/invitation_pb";
import { LobbyService } from "../src/gen/bura/v1/lobby_pb";
import { MatchmakerService } from "../src/gen/bura/v1/matchmaker_pb";
import { TableService } from "../src/gen/bura/v1/table_pb";
import { type Account, newAccount, newBot } from "./account";
import { idOf, notice, QUICK_ABSENCE, said } from "./company";
import { PHONE, test } from "./fixtures";
import { button, choose, invitationLink, open, start } from "./playing";
import { expectSound } from "./soundness";

test.use({ serverFlags: QUICK_ABSENCE });

const row = (page: Page, text: string) => page.locator(".open-tables li", { hasText: text });
const dealtIn = (page: Page) => expect(page.locator(".hand button").first()).toBeVisible();

async function signedIn(page: Page, site: string, name: string, path = "") {
  const account = await newAccount(site, name);
  await account.open(page, path);
  return account;
}

async function challenge(from: Page, id: string): Promise<void> {
  await open(from, `history/${id}`);
  await from.getByRole("link", { name: "Challenge" }).click();
  await button(from, "Send the challenge").click();
}

test("the lobby shows who waits, live, and one press joins", async ({ visit, server }) => {
  const [waiter, member, visitor] = [await visit(), await visit(), await visit({ device: PHONE })];
  await signedIn(member, server.url, "Levan");
  await start(waiter, "Nino", "Find a match");
  for (const page of [member, visitor]) {
    await expect(row(page, "Nino")).toContainText(/1500\?.*3 cards · to 11 · 30\s\+\s60\ss/);
  }
  await expectSound(visitor);
  await button(waiter, "Cancel").click();
  await expect(row(member, "Nino")).toHaveCount(0);

  await waiter.getByLabel("Rated, with no coach").check();
  await button(waiter, "Find a match").click();
  await expect(row(member, "rated")).toContainText("Someone in the rated queue");
  await expect(member.locator("main")).not.toContainText("Nino");
  await button(waiter, "Cancel").click();

  await waiter.getByLabel("Rated, with no coach").uncheck();
  await choose(waiter, "5 cards");
  await button(waiter, "Find a match").click();
  await row(visitor, "5 cards").getByRole("button").click();
  for (const page of [waiter, visitor]) await expect(page.locator(".hand button")).toHaveCount(5);
});

test("a listed invitation goes with its host, and keeps its clock", async ({ visit, server }) => {
  const [host, stranger] = [await visit(), await visit()];
  await signedIn(stranger, server.url, "Levan");
  await choose(host, "15 s");
  await invitationLink(host, "Tamar"); // The lobby has a box of the same name.
  await host.getByLabel("Show among the open tables").click();
  await expect(row(stranger, "Tamar")).toContainText("15 + 30 s");
  const address = host.url();
  await host.goto("about:blank");
  await expect(row(stranger, "Tamar")).toHaveCount(0);

  await host.goto(address.replace(/#.*/, ""));
  await host.getByRole("link", { name: "Return to your invitation" }).waitFor();
  await row(stranger, "Tamar").getByRole("button").click();
  for (const page of [host, stranger]) await expect(page.locator(".near .clock")).toBeVisible();
});

test("a challenge reaches any page, and each side may leave it", async ({ visit, server }) => {
  const [nino, levan] = [await visit(), await visit({ device: PHONE })];
  await signedIn(nino, server.url, "Nino");
  await signedIn(levan, server.url, "Levan", "how");
  const id = await idOf(levan);

  await challenge(nino, id);
  await expect(notice(levan)).toContainText(said("Nino (guest) challenges you"));
  await expect(levan).toHaveTitle(/^●.*challenges you/);
  await expectSound(levan);
  await expectSound(nino);
  await button(levan, "Decline").click();
  await button(levan, "Rated only").click();
  await expect(nino.locator("main")).toContainText(said("Levan declined. “Rated only”"));
  await expect(levan).toHaveTitle("How Bura works · Bura");

  await challenge(nino, id);
  await expect(notice(levan)).toHaveCount(1);
  await button(nino, "Call it off").click();
  await expect(notice(levan)).toHaveCount(0);

  await challenge(nino, id);
  await expect(notice(levan)).toHaveCount(1);
  await nino.goto("about:blank");
  await expect(notice(levan)).toHaveCount(0);

  await nino.goto(server.url);
  await challenge(nino, id);
  await expect(nino.locator(".places")).toContainText("yet to accept");
  await open(nino, "leaders");
  await button(levan, "Accept").click();
  for (const page of [nino, levan]) await dealtIn(page);
});

test("a challenge for four says that it will wait only once it will", async ({ visit, server }) => {
  const [nino, levan] = [await visit({ device: PHONE }), await visit()];
  await signedIn(nino, server.url, "Nino");
  await signedIn(levan, server.url, "Levan");
  await choose(levan, "2 vs 2");
  await challenge(levan, await idOf(nino));
  await expect(levan.locator("main")).toContainText("Until it is accepted, the challenge lapses");
  await button(nino, "Accept").click();
  await expect(levan.locator("main")).toContainText("The match will wait for you.");
});

test("a rematch with a deleted player is off at once", async ({ visit, server }) => {
  const [page, leaver] = [await visit(), await newAccount(server.url, "Levan")];
  const code = (await invitationLink(page, "Nino")).split("/").at(-1);
  await leaver.api(InvitationService).joinInvitation({ code });
  const [{ tableId } = {}] = (await leaver.api(MatchmakerService).listLiveTables({})).seatings;
  for await (const _ of leaver.api(TableService).watchTable({ subscription: { tableId } })) break;
  await dealtIn(page);
  await leaver.api(AccountService).deleteAccount({});
  await button(page, "Rematch").click();
  await expect(page.locator("main")).toContainText("can no longer play here.");
  await expect(button(page, "Rematch")).toHaveCount(0);
});

test("a challenge to someone who has gone says so, and expires", async ({ visit, server }) => {
  const [nino, levan] = [await visit(), await visit()];
  await signedIn(nino, server.url, "Nino");
  await signedIn(levan, server.url, "Levan");
  const id = await idOf(levan);
  await levan.close();
  await challenge(nino, id);
  await expect(nino.locator("main")).toContainText(said("Not here just now: Levan."));
  await expect(nino.locator("main")).toContainText(said("Levan did not come in time."));
});

test("those followed show when online, and a block stops challenges", async ({ visit, server }) => {
  const [fan, idol] = [await visit(), await visit()];
  await signedIn(idol, server.url, "Levan");
  const id = await idOf(idol);
  await signedIn(fan, server.url, "Nino", `history/${id}`);
  await button(fan, "Follow").click();
  await expect(button(fan, "Unfollow")).toBeVisible();
  await open(fan, "");
  await expect(fan.locator(".company li", { hasText: "Levan" })).toContainText("Challenge");

  await open(idol, `history/${await idOf(fan)}`);
  await button(idol, "Block").click();
  await expect(idol.getByRole("link", { name: "Challenge" })).toHaveCount(0);
  await challenge(fan, id);
  await expect(fan.getByRole("alert")).toHaveText("You cannot be seated with that player.");
  await open(idol, "players");
  await expectSound(idol);
  await button(idol, "Unblock").click();
  await open(fan, "players");
  await expect(fan.locator("li", { hasText: "Levan" })).toContainText("online");
  await idol.close();
  await expect(fan.locator("li", { hasText: "Levan" })).toContainText("offline");
});

test("bots are listed, and met in the queue only by those who agree", async ({ visit, server }) => {
  const life = new AbortController();
  const bot = await newBot(server.url, `Robot ${Date.now()}`);
  const keep = async (stream: AsyncIterable<unknown>) => {
    for await (const _ of stream);
  };
  const call = { signal: life.signal };
  keep(bot.api(LobbyService).watchAccount({}, call)).catch(() => {});
  const rules = { variant: 2, target: 7 };
  keep(bot.api(MatchmakerService).findMatch({ rules }, call)).catch(() => {});

  const page = await visit();
  await expect(page.locator(".company li", { hasText: "Challenge" })).toContainText(
    /Robot \d+ bot/,
  );
  await choose(page, "5 cards", "7");
  await start(page, "Nino", "Find a match");
  await expect(page.getByText("2 in this queue")).toBeVisible();
  await button(page, "Cancel").click();
  await page.getByLabel("Meet bots too").check();
  await button(page, "Find a match").click();
  await expect(page.locator(".seat.far")).toContainText("Robot");

  const blocker = await visit();
  await signedIn(blocker, server.url, "Levan");
  await blocker.locator(".company li", { hasText: "Robot" }).getByRole("link").first().click();
  await button(blocker, "Block").click();
  await expect(button(blocker, "Unblock")).toBeVisible();
  await open(blocker, "");
  await expect(blocker.locator(".company")).toContainText("No bot is online");
  life.abort();
});

test("a refusal names the player who is in another match", async ({ visit, server }) => {
  const [host, rival] = [await newAccount(server.url, "Nino"), await newAccount(server.url)];
  const invite = async (clock?: object) => {
    const options = { rules: { variant: 2 }, clock, startWhenFull: true, needsPresence: false };
    const { invitation } = await host.api(InvitationService).createInvitation({ options });
    return invitation?.code;
  };
  const [waiting, clocked] = [await invite(), await invite({ turnMs: 300_000 })];
  const friend = await visit({ device: PHONE });
  await signedIn(friend, server.url, "Levan", `join/${waiting}`);

  const { invitation } = await rival.api(InvitationService).joinInvitation({ code: clocked });
  const subscription = { tableId: invitation?.seating?.tableId };
  // Both sit down, or the table would be called off and hold nobody.
  for (const each of [host, rival]) {
    for await (const _ of each.api(TableService).watchTable({ subscription })) break;
  }
  await expect(friend.locator(".places")).toContainText("in another match");
  await button(friend, "Sit here").click();
  await expect(friend.getByRole("alert")).toHaveText(said("Nino is in another match, and must"));
  await host.api(TableService).resign(subscription);
  await button(friend, "Sit here").click();
  await expect(friend).toHaveURL(/table/);
});

async function abortOnePairing(dodger: Account, victim: Account): Promise<void> {
  const seatOf = async ({ api }: Account) => {
    for await (const { state } of api(MatchmakerService).findMatch({
      rules: { variant: 2, target: 3 },
    })) {
      if (state.case === "seating") return state.value.tableId;
    }
  };
  const [tableId] = await Promise.all([seatOf(dodger), seatOf(victim)]);
  await dodger.api(TableService).resign({ tableId });
  const live = async () => (await dodger.api(MatchmakerService).listLiveTables({})).seatings;
  await expect.poll(live).toEqual([]);
}

test("the queue says why a player waits, and when it is cut off", async ({ visit, server }) => {
  const page = await visit();
  const [dodger, victim] = [await newAccount(server.url), await newAccount(server.url)];
  for (let count = 0; count < 3; count++) await abortOnePairing(dodger, victim);
  await dodger.open(page, "");
  await button(page, "Find a match").click();
  await expect(page.locator(".problem")).toContainText(
    /called off before the deal.*0:[0-4]\d more/,
  );

  await page.context().setOffline(true);
  await expect(page.getByRole("heading")).toHaveText("The connection is lost. Reconnecting…");
  await page.context().setOffline(false);
  await expect(page.getByRole("heading")).toHaveText("Looking for players…");
  await button(page, "Cancel").click();
  await button(page, "Invite friends").click();
  await expect(page.locator(".places")).toBeVisible();
  await page.context().setOffline(true);
  await expect(page.getByRole("alert")).toHaveText("The connection is lost. Reconnecting…");
  await page.context().setOffline(false);
  await expect(page.getByRole("alert")).toHaveCount(0);
});
