import { expect, type Page } from "@playwright/test";
import { InvitationService } from "../src/gen/bura/v1/invitation_pb";
import { LobbyService, Relation } from "../src/gen/bura/v1/lobby_pb";
import { MatchmakerService } from "../src/gen/bura/v1/matchmaker_pb";
import { StandingsService } from "../src/gen/bura/v1/standings_pb";
import { TableService } from "../src/gen/bura/v1/table_pb";
import { TournamentService } from "../src/gen/bura/v1/tournament_pb";
import { newAccount, newRegistered } from "./account";
import { notice } from "./company";
import { DESKTOP, SMALL_PHONE, test } from "./fixtures";
import { button, open, speak } from "./playing";
import { recordOf } from "./records";
import { crampedParts, damagedText, expectSound, overlaps } from "./soundness";
import { inMinutes, makeTournament } from "./tournaments";

const GEORGIAN = { device: SMALL_PHONE, locale: "ka-GE" };

async function expectWhole(page: Page, name: string): Promise<void> {
  await expect(page.locator(".awaiting")).toHaveCount(0);
  expect.soft(await damagedText(page), name).toEqual([]);
  expect.soft(await crampedParts(page), name).toEqual([]);
  await expect.soft(page.locator("body"), name).not.toContainText("Guest");
  await expectSound(page);
  await page.screenshot({ path: test.info().outputPath(`${name.replace(/\W.*/, "")}.png`) });
  for (const other of ["en", "ru"]) {
    await speak(page, other);
    const faults = [...(await damagedText(page)), ...(await crampedParts(page))];
    expect.soft(faults, `${name} in ${other}`).toEqual([]);
  }
  await speak(page, "ka");
}

test("every page is whole in every language at 320 px", async ({ visit, server }) => {
  const [page, own, other] = [
    await visit(GEORGIAN),
    await newAccount(server.url, ""),
    await newAccount(server.url, ""),
  ];
  await own.open(page, "");
  const options = { rules: { variant: 3 }, listed: true, rated: true };
  const { invitation } = await own.api(InvitationService).createInvitation({ options });
  await other.api(InvitationService).joinInvitation({ code: invitation?.code });
  await other.api(InvitationService).createInvitation({ options });
  await own.api(LobbyService).setRelation({ accountId: other.id, relation: Relation.FOLLOW });
  await expect(page.locator(".open-tables button")).toHaveCount(1);
  await expectWhole(page, "lobby");

  const finished = await own.playBadly();
  const openTable = async (variant: number) => {
    const terms = {
      rules: { variant },
      public: true,
      clock: { turnMs: 600_000, reserveMs: 60_000 },
    };
    const { seating } = await other.api(MatchmakerService).playComputer(terms);
    return `table/${seating?.tableId}`;
  };
  await openTable(3);
  const paths = [`join/${invitation?.code}`, "queue/1", "watch", "players", "leaders", "history"];
  paths.push(`history/${other.id}`, `challenge/${other.id}`, "account", "how", "learn", "puzzles");
  paths.push(
    "real-cards",
    `review/${finished}`,
    `replay/${finished}`,
    `table/${finished}`,
    "progress",
    "lesson/first-hand",
    `shared/${(await own.api(StandingsService).createShare({ tableId: finished })).share?.code}`,
  );
  for (const path of paths) {
    await open(page, path);
    await expect(page.locator("main h1")).toBeAttached();
    await expectWhole(page, path);
  }

  await open(page, "how");
  const challenge = { accountId: own.id, options: { rules: { variant: 1 } } };
  await other.api(InvitationService).createChallenge(challenge);
  await notice(page).getByRole("button", { name: "უარი" }).click();
  await expectWhole(page, "notice");

  for (const variant of [1, 2, 3]) {
    const path = await openTable(variant); // Only now, since a seat is kept for just a minute.
    await other.open(page, path);
    await expect(page.locator(".coach .ranked").first()).toBeVisible();
    while (await notice(page).count()) await page.locator(".dismiss").first().click();
    await expectWhole(page, path);
  }
});

test("the coach's reason and the count are on a small phone's first screen", async ({
  visit,
  server,
}) => {
  const [page, account] = [await visit({ device: SMALL_PHONE }), await newAccount(server.url)];
  const taken = recordOf(["AS KS QH", "JH JD JS"], "QC", "0 lead AS; 1 throw JH");
  await account.open(page, `table/${await account.practise(taken)}`);
  await expect(page.locator(".coach .ranked").first()).toBeAttached();
  await page.screenshot({ path: test.info().outputPath("coached.png") });
  for (const part of [".actions", ".coach .glance"])
    await expect(page.locator(part)).toBeInViewport({ ratio: 1 });
});

test("a tournament's pages are whole in Georgian at 320 px", async ({ visit, server }) => {
  const [page, maker, rival] = [
    await visit(GEORGIAN),
    await newRegistered(server.url, "ორგანიზატორი ქეთი"),
    await newAccount(server.url, ""),
  ];
  const name = "ვერის უბნის პარასკევის საღამოს დიდი ტურნირი";
  const pairs = { name, public: true, rules: { variant: 3 }, startsAt: inMinutes(3000) };
  const upcoming = await makeTournament(maker, pairs);
  const tournament = await makeTournament(maker, { name, public: true });
  await maker.open(page, "");
  await expect(page.locator(".tournament-rows a")).toHaveCount(2);
  await expectWhole(page, "lobby with tournaments");
  for (const path of ["new-tournament", "tournaments", `tournament/${upcoming}`]) {
    await open(page, path);
    await expect(page.locator("main h1")).toBeAttached();
    await expectWhole(page, path);
  }

  for (const each of [maker, rival])
    await each.api(TournamentService).joinTournament({ tournament });
  await expect(page.locator(".tournament-panel .countdown")).toBeAttached();
  await expectWhole(page, "tournament table");
  const tableId = page.url().split("/").at(-1);
  await rival.api(TournamentService).pauseEntry({ tournament });
  await rival.api(TableService).resign({ tableId });
  await expect(page.locator(".plaque.final")).toContainText("სატურნირო ქულა ამ მატჩში: 2");
  await expectWhole(page, "tournament result");
  await page.getByRole("link", { name: "ტურნირზე დაბრუნება" }).click();
  await expect(page.locator(".standings .points-2")).toBeVisible();
  await expectWhole(page, "standings");
  await server.admin("cancel-tournament", tournament);
  await maker.api(TournamentService).cancelTournament({ tournament: upcoming });
  await expect(page.locator(".problem")).toContainText("ტურნირი გაუქმდა.");
});

test("the top bar holds every page at 1360 and 1440 px", async ({ visit, server }) => {
  const page = await visit({ ...GEORGIAN, device: DESKTOP });
  const player = await newAccount(server.url, "ალექსანდრე 1984");
  const { seating } = await player.api(MatchmakerService).playComputer({ rules: { variant: 3 } });
  for (const path of ["", `table/${seating?.tableId}`]) {
    await player.open(page, path);
    await expect(page.locator(".terms")).not.toBeEmpty();
    for (const width of [1360, 1440]) {
      await page.setViewportSize({ width, height: 900 });
      for (const language of ["en", "ru", "ka"]) {
        await speak(page, language);
        await expect(page.locator("nav a:visible")).toHaveCount(9);
        expect(await damagedText(page)).toEqual([]);
        expect(await overlaps(page, ".top-bar > *")).toEqual([]);
        const bottoms = await page
          .locator(".brand, nav, .language")
          .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().bottom));
        expect(Math.max(...bottoms)).toBeLessThanOrEqual(56);
      }
    }
  }
});

test("a form complains in the page's language", async ({ visit }) => {
  const page = await visit({ ...GEORGIAN, at: "#/account" });
  const form = page.locator("form", { has: button(page, "სახელის დაკავება") });
  const complaints = () =>
    form
      .locator("input")
      .evaluateAll((all: HTMLInputElement[]) => all.map((each) => each.validationMessage));
  await form.locator("input").last().pressSequentially("short");
  await button(page, "სახელის დაკავება").click();
  expect(await complaints()).toEqual(["შეავსეთ ეს ველი.", "საჭიროა სულ მცირე 8 სიმბოლო."]);
  await form.locator("input").first().fill(`ნინო ${Date.now()}`);
  await form.locator("input").last().pressSequentially(" no more");
  expect(await complaints()).toEqual(["", ""]);
});
