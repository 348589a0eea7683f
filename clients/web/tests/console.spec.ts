import { createHmac } from "node:crypto";
import { expect, type Page } from "@playwright/test";
import { AdminService } from "../src/gen/bura/v1/admin_pb";
import { InvitationService } from "../src/gen/bura/v1/invitation_pb";
import { StandingsService } from "../src/gen/bura/v1/standings_pb";
import { TableService } from "../src/gen/bura/v1/table_pb";
import { newRegistered } from "./account";
import { SMALL_PHONE, test, type Visit } from "./fixtures";
import { button, fillIn, open } from "./playing";
import type { Server } from "./server";
import { expectSound } from "./soundness";

/** What an authenticator shows now, by RFC 6238. */
function codeFor(key: string): string {
  const bits = [...key].map((c) =>
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(c).toString(2).padStart(5, "0"),
  );
  const bytes = bits
    .join("")
    .match(/.{8}/g)
    ?.map((byte) => Number.parseInt(byte, 2));
  const step = Buffer.alloc(8);
  step.writeUInt32BE(Math.floor(Date.now() / 30_000), 4);
  const digest = createHmac("sha1", Buffer.from(bytes ?? []))
    .update(step)
    .digest();
  return String((digest.readUInt32BE(digest.readUInt8(19) & 15) & 0x7fffffff) % 1e6).padStart(
    6,
    "0",
  );
}

async function enterAs(role: string, visit: Visit, server: Server): Promise<Page> {
  const [page, name] = [await visit({ at: "#/account" }), `Keti ${Date.now()}`];
  await fillIn(page, "Take a name", name, "long enough");
  await expect(button(page, "Sign out")).toBeVisible();
  const { authenticator_uri: uri } = JSON.parse(await server.admin("grant", name, role, "--json"));
  await page.getByRole("link", { name: "Open the staff console" }).click();
  await page.getByLabel("code").fill(codeFor(new URL(uri).searchParams.get("secret") ?? ""));
  await button(page, "Enter").click();
  await expect(page.locator(".figures")).toContainText("Up matchmaker");
  return page;
}

const shoot = (page: Page, name: string) =>
  page.screenshot({ path: test.info().outputPath(`${name}.png`), fullPage: true });

test("a moderator takes a report through to a refund, and is refused an operator's actions", async ({
  visit,
  server,
}) => {
  const [cheat, victim] = [
    await newRegistered(server.url, "Sly Soso"),
    await newRegistered(server.url, "Fair Nino"),
  ];
  const options = { rules: { variant: 1 }, rated: true, startWhenFull: true, needsPresence: false };
  const { invitation } = await cheat.api(InvitationService).createInvitation({ options });
  const joined = await victim.api(InvitationService).joinInvitation({ code: invitation?.code });
  const { tableId = "", seat = 0 } = joined.invitation?.seating ?? {};
  const [cheats, victims] = [await visit(), await visit({ device: SMALL_PHONE })];
  await Promise.all([
    cheat.open(cheats, `table/${tableId}`),
    victim.open(victims, `table/${tableId}`),
  ]);
  await expect(victims.locator(".hand .card").first()).toBeVisible();
  await cheat.api(TableService).sendChat({ tableId, text: "my <b>other</b> tab says you lose" });
  await expect(victims.locator(".aside")).toContainText("you lose");
  await victim.api(TableService).reportSeat({ tableId, seat: 1 - seat, note: "He uses the coach" });
  await victim.api(TableService).resign({ tableId });
  const rating = async () =>
    (await victim.api(StandingsService).getProfile({})).standings[0]?.rating;
  await expect.poll(rating).toBeLessThan(1500);

  const page = await enterAs("moderator", visit, server);
  await expectSound(page);
  await shoot(page, "overview");
  await page.getByRole("link", { name: "Reports" }).click();
  await button(page, /Sly Soso/).click();
  await expect(page.locator("main")).toContainText("my <b>other</b> tab says you lose");
  await expect(page.locator("main")).toContainText("hand 1 is dealt");
  await expectSound(page);
  await shoot(page, "report");
  await page.getByLabel("Reason").fill("Used the coach");
  await button(page, "Ban and void").click();
  await expect(page.getByRole("status")).toContainText("Sly Soso is banned. Matches voided: 1.");
  await expect(button(page, /Sly Soso/)).toHaveCount(0);

  expect(await rating()).toBe(1500);
  await expect(victims.locator(".host-notice")).toHaveText([/acted on it/, /rating points back/]);
  await shoot(victims, "victim");
  await victims.locator(".host-notice .dismiss").first().click();
  await expect(victims.locator(".host-notice")).toHaveCount(1);
  await open(cheats, "");
  await expect(cheats.locator(".host-notice")).toHaveText(
    /banned\. It ends on .* Reason: .?Used the coach/,
  );
  await expect(cheats.locator("main")).not.toContainText("Loading");

  await open(page, `player/${cheat.id}`);
  await expect(page.locator("main")).toContainText("Used the coach");
  await expect(page.locator("main")).toContainText("Fair Nino");
  await expect(button(page, "Reset the password")).toHaveCount(0);
  await expectSound(page);
  await shoot(page, "player");
  const { token } = JSON.parse(await page.evaluate(() => sessionStorage["bura.staff"]));
  const reset = async (bearer: string) => {
    const [headers, data] = [
      { authorization: `Bearer ${bearer}` },
      { account: cheat.id, reason: "Mine" },
    ];
    const url = `${server.url}/api/bura.v1.AdminService/ResetPassword`.replace("//api", "/api");
    return (await (await page.request.post(url, { headers, data })).json()).message;
  };
  expect(await reset(token)).toBe("Only an operator may do that.");
  expect(await reset(await server.token())).toContain("SignInAsStaff");
  await expect(victim.api(AdminService).getStats({})).rejects.toThrow("SignInAsStaff");
});

test("an operator announces and schedules, and players load none of the console", async ({
  visit,
  server,
}) => {
  const page = await enterAs("operator", visit, server);
  await open(page, "site");
  await page.getByLabel("In English").fill("Down at 23:00");
  await page.getByLabel("In Georgian").fill("შესვენება 23:00-ზე");
  await button(page, "Announce").click();
  await expect(button(page, "Take down")).toBeVisible();
  await expectSound(page);
  await shoot(page, "site");
  const visitor = await visit({ locale: "ka-GE" });
  await expect(visitor.locator(".host-notice")).toContainText("შესვენება");
  const loaded = await visitor.evaluate(() =>
    performance.getEntriesByType("resource").map(({ name }) => name),
  );
  expect(loaded.filter((name) => name.includes("console"))).toEqual([]);
  await page.getByLabel("Reason", { exact: true }).fill("Done");
  await button(page, "Take down").click();
  await expect(button(page, "Take down")).toHaveCount(0);

  await open(page, "tournaments");
  await page.getByLabel("Name").fill("Staff cup");
  await button(page, "Schedule").click();
  await page.getByRole("link", { name: "Staff cup" }).click();
  await page.getByLabel("which entrants").fill("A trial");
  await button(page, "Cancel").click();
  await expect(button(page, "Cancel")).toHaveCount(0);
  for (const [name, text] of [
    ["audit", "cancel-tournament"],
    ["staff", "operator"],
    ["tables", "Live tables"],
  ] as const) {
    await open(page, name);
    await expect(page.locator("main")).toContainText(text);
    await expect(page.locator(".problem, .awaiting")).toHaveCount(0);
  }
});
