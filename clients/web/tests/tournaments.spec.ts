import { expect, type Locator, type Page } from "@playwright/test";
import { TournamentService } from "../src/gen/bura/v1/tournament_pb";
import { newAccount, newRegistered } from "./account";
import { notice, said, setHidden } from "./company";
import { PHONE, test } from "./fixtures";
import {
  button,
  choose,
  chooseHouseRules,
  open,
  playCarelessly,
  playToTheEnd,
  resign,
  start,
} from "./playing";
import { expectSound } from "./soundness";
import { inMinutes, makeTournament } from "./tournaments";

test.use({ serverFlags: "--start-timeout 15" });

const linkTo = (within: Page | Locator, name: string) =>
  within.getByRole("link", { name, exact: true });
const ownEntry = (page: Page) => page.locator(".own-entry");
const result = (page: Page) => page.locator(".plaque.final");
const line = (page: Page, name: string) => page.locator(".standings tr", { hasText: name });

async function expectDealtIn(...pages: Page[]): Promise<void> {
  for (const page of pages) await expect(page.locator(".hand button")).toHaveCount(3);
  expect(new Set(pages.map((page) => page.url())).size).toBe(1);
}

test("four browsers play a short tournament; one pauses and one leaves", async ({
  visit,
  server,
}) => {
  const maker = await newRegistered(server.url, "Tamar");
  const at = "#/tournaments";
  const [nino, levan] = [await visit({ at }), await visit({ at, device: PHONE })];
  const [keti, dato] = [await visit({ at }), await visit({ at })];
  const clock = { turnMs: 120_000, reserveMs: 0 };
  const name = "<b>Four</b> & club";
  const code = await makeTournament(maker, { name, public: true, lengthSeconds: 55, clock });
  for (const page of [nino, levan, keti, dato]) {
    await linkTo(page.getByRole("region", { name: "Running" }), name).click();
  }

  await start(nino, "Nino", "Join");
  await expect(ownEntry(nino)).toContainText("Waiting for an opponent");
  await start(levan, "Levan", "Join");
  await expectDealtIn(nino, levan);
  await expect(nino.locator(".tournament-panel")).toContainText(name);
  await expect(nino.locator(".coach")).toHaveCount(0);

  await start(keti, "Keti", "Join");
  await expect(ownEntry(keti)).toContainText("Waiting for an opponent");
  await linkTo(keti, "Watch").last().click();
  await expect(keti.locator(".tournament-panel")).toContainText(name);
  await expect(keti.locator(".hand button")).toHaveCount(0);
  await start(dato, "Dato", "Join");
  await expectDealtIn(keti, dato);

  await button(levan, "Pause after this match").click();
  await expect(levan.getByText("You will not be paired after this match.")).toBeVisible();
  await resign(levan);
  await expect(result(levan)).toBeInViewport();
  await expect(result(nino)).toContainText("Tournament points for this match: 2.");
  await expect(button(nino, "Rematch")).toHaveCount(0);
  await linkTo(levan, "Back to the tournament").click();
  await expect(ownEntry(levan)).toContainText("You are paused");

  // The winners meet next, with no press from either.
  const tables = [nino.url(), keti.url()];
  await resign(dato);
  await dato.close();
  await expect(result(keti)).toContainText("You win the match!");
  for (const page of [nino, keti]) await page.waitForURL(({ href }) => !tables.includes(href));
  await expectDealtIn(nino, keti);
  await expect(line(levan, "Dato")).toContainText("not here");

  await expect(levan.getByRole("timer")).toContainText("Last matches", { timeout: 60_000 });
  await expect(button(levan, "Resume")).toHaveCount(0);
  await Promise.all([nino, keti].map((page) => playToTheEnd(page, () => playCarelessly(page))));
  const hasNinoWon = (await result(nino).innerText()).includes("You win");
  const [first, second] = hasNinoWon ? ["Nino", "Keti"] : ["Keti", "Nino"];
  await expect(levan.locator(".winner")).toHaveText(said(`Won by ${first}`));
  await expect(levan.locator(".standings .name bdi")).toHaveText([first, second, "Levan", "Dato"]);
  await expect(levan.locator(".standings b")).toHaveText(["4", "2", "0", "0"]);
  await expect(line(levan, first).getByRole("img", { name: "2 wins running" })).toBeVisible();
  await expect(ownEntry(levan)).toHaveText("Your place: 3 of 4");
  await expect(result(nino)).toContainText(`is over. Your place: ${hasNinoWon ? 1 : 2} of 4`);
  await expectSound(levan);
  await line(levan, first).locator(".points-2").last().click();
  await expect(levan.locator("main [data-card]").first()).toBeVisible();
  await open(levan, "tournaments");
  await expect(levan.getByRole("region", { name: "Finished" })).toContainText(
    said(`Won by ${first}`),
  );

  await open(levan, `tournament/${code}`);
  const href = await line(levan, first).locator("a").first().getAttribute("href");
  await server.admin("disqualify", code, href?.split("/").pop() ?? "");
  await levan.reload();
  await expect(levan.locator(".winner")).toHaveText(said(`Won by ${second}`));
  await expect(levan.locator(".standings td:first-child")).toHaveText(["1", "2", "3", "—"]);
  await expect(line(levan, first)).toContainText("disqualified");
  await expect(ownEntry(levan)).toHaveText("Your place: 2 of 4");
  const former = hasNinoWon ? nino : keti;
  await open(former, `tournament/${code}`);
  await expect(ownEntry(former)).toHaveText("Your entry is disqualified, so it has no place.");
});

test("a registered player makes one for pairs, and cancels it", async ({ visit, server }) => {
  const [host, guest] = [await visit(), await visit({ at: "#/new-tournament", device: PHONE })];
  await expect(guest.locator("main")).toContainText("Only a registered player can make");
  await host.clock.setFixedTime(Date.now() - 3 * 3_600_000);
  await (await newRegistered(server.url, "Mariam")).open(host, "tournaments");
  await linkTo(host, "Make a tournament").click();
  await host.getByLabel("The tournament's name").fill("Pairs night");
  await choose(host, "2 vs 2", "3", "15 s");
  await chooseHouseRules(host, "Molodka");

  const refusal = async () => {
    await button(host, "Make the tournament").click();
    return host.getByRole("alert");
  };
  await host.getByLabel(/^Start/).selectOption("Other time");
  await host.getByLabel("Day and time").fill("2020-01-01T20:00");
  await expect(await refusal()).toContainText("That start has passed");
  await host.getByLabel(/^Start/).selectOption("30");
  await host.getByLabel("Rated").check();
  await expect(await refusal()).toContainText(/rated/i);
  await host.getByLabel("Rated").uncheck();
  await button(host, "Make the tournament").click();

  // The device's clock is three hours slow.
  await expect(host.getByRole("timer")).toHaveText(/Starts in (30:00|29:\d\d)/);
  await expect(host.locator(".tournament")).toContainText(/to 3.*15\s\+\s30\ss.*by link/s);
  await expect(host.locator(".house-rules")).toBeVisible();
  await guest.goto(await host.getByLabel("Send this link").inputValue());
  await host.getByLabel("A word agreed").fill("khinkali");
  await button(host, "Join").click();
  await expect(ownEntry(host)).toContainText("Waiting for your partner");
  await button(host, "Withdraw").click();
  await host.getByLabel("A word agreed with your partner").fill("lobio");
  await button(host, "Join").click();
  await expect(ownEntry(host)).toContainText("Your word: lobio");
  await guest.getByLabel("A word agreed").fill("Lobio");
  await start(guest, "Gio", "Join");
  await expect(line(host, "Gio")).toContainText("Mariam");
  for (const page of [guest, host]) {
    await page.getByText("Change partner").click();
    await page.getByLabel("your new partner").fill("badrijani");
    await button(page, "Use the new word").click();
    if (page === guest) await expect(ownEntry(host)).toContainText("Waiting for your partner");
  }
  await expect(line(host, "Gio")).toContainText(/Gio.*Mariam/);
  await expectSound(guest);
  await expect(button(guest, "Cancel the tournament")).toHaveCount(0);

  await open(guest, "");
  await expect(guest.locator(".tournament-rows li", { hasText: "Pairs night" })).toContainText(
    "You have entered",
  );
  await button(host, "Cancel the tournament").click();
  await button(host, "Yes, cancel it").click();
  await expect(host.locator(".problem")).toContainText("The tournament was cancelled.");
  await expect(notice(guest)).toContainText("The tournament was cancelled.");
  await open(guest, "tournament/nothing");
  await expect(guest.getByRole("alert")).toHaveText("There is no tournament with that code.");
});

test("a first-time visitor sees a public one in the lobby", async ({ visit, server }) => {
  const maker = await newRegistered(server.url, "Eka");
  await makeTournament(maker, { name: "Open to all", public: true, startsAt: inMinutes(1) });
  const page = await visit();
  await expect(linkTo(page, "Open to all")).toBeVisible();
  expect(await page.evaluate(() => localStorage.getItem("bura.sign-in"))).toBeNull();
});

test("standings turn their pages, and outlast a lost connection", async ({ visit, server }) => {
  const maker = await newRegistered(server.url, "Irakli");
  const tournament = await makeTournament(maker, { startsAt: inMinutes(90) });
  const enter = async (name: string) =>
    (await newAccount(server.url, name)).api(TournamentService).joinTournament({ tournament });
  for (let n = 1; n <= 11; n++) await enter(`Player ${n}`);
  const page = await visit({ at: `#/tournament/${tournament}` });
  await start(page, "Nino", "Join");
  const places = page.locator(".standings td:first-child");
  await expect(places).toHaveText("1 2 3 4 5 6 7 8 9 10 12".split(" "));
  await button(page, "Go to your place").click();
  await expect(places).toHaveText(["11", "12"]);

  await page.context().setOffline(true);
  await expect(page.getByRole("alert")).toContainText("The connection is lost");
  await enter("Latecomer");
  await page.context().setOffline(false);
  await expect(places).toHaveText(["11", "12", "13"]);
  await expect(page.getByRole("alert")).toHaveCount(0);

  const isWatch = (request: { url(): string }) => request.url().endsWith("/WatchTournament");
  await Promise.all([page.waitForEvent("requestfailed", isWatch), setHidden(page, true)]);
  await server.admin("cancel-tournament", tournament, "--reason", "No hall tonight");
  await setHidden(page, false);
  await expect(page.locator(".problem")).toContainText("cancelled. “No hall tonight”");
});

test("a player who does not sit down is told, and resumes", async ({ visit, server }) => {
  const [maker, absentee] = [
    await newRegistered(server.url, "Salome"),
    await newAccount(server.url, "Zura"),
  ];
  const tournament = await makeTournament(maker);
  const [present, away] = [await visit({ at: `#/tournament/${tournament}` }), await visit()];
  await absentee.open(away, "how");
  await setHidden(away, true);
  await start(present, "Nino", "Join");
  await absentee.api(TournamentService).joinTournament({ tournament });
  await expect(notice(away)).toContainText("Your table has opened");

  await expect(result(present)).toContainText(said("Zura did not come."));
  await expect(result(present)).toContainText("Tournament points for this match: 2.");
  await expect(result(present)).not.toContainText("counts for nothing");
  await expect(notice(away)).toContainText("You were paused, because you did not sit down");
  await setHidden(away, false);
  await linkTo(away, "Go to the tournament").click();
  await button(away, "Resume").click();
  await expectDealtIn(away, present);
});
