import { expect, type Locator, type Page } from "@playwright/test";
import { TableService } from "../src/gen/bura/v1/table_pb";
import { TournamentService } from "../src/gen/bura/v1/tournament_pb";
import { newAccount, newRegistered } from "./account";
import { PHONE, test } from "./fixtures";
import { onFrameSent } from "./frames";
import { button, choose, LOOK_MS, lookAt, open, verb } from "./playing";
import { recordOf } from "./records";
import { makeTournament } from "./tournaments";

const GUARDED = { device: PHONE, guardsPresses: true };
/** A person's time, which is what is under test here. */
const BETWEEN_TAPS_MS = 330;
const READS = /^(Get|List|Watch|Advise|Stream|Refresh|Compare)/;

/** Fills with each call that changes something, and each move on the socket. */
function changesBy(page: Page): string[] {
  const changes: string[] = [];
  page.on("request", (request) => {
    const [, method = ""] = /Service\/(\w+)$/.exec(request.url()) ?? [];
    if (method && !READS.test(method)) changes.push(method);
  });
  onFrameSent(page, (frame) => {
    if (frame.case === "play" && frame.value.kind.case === "move") changes.push("move");
  });
  return changes;
}

/** The second tap is slow enough to land on whatever the first has brought. */
async function doubleTap(page: Page, control: Locator): Promise<void> {
  await lookAt(control);
  const { x = 0, y = 0, width = 0, height = 0 } = (await control.boundingBox()) ?? {};
  const tap = () => page.touchscreen.tap(x + width / 2, y + height / 2);
  await Promise.all([tap(), page.waitForTimeout(BETWEEN_TAPS_MS).then(tap)]);
}

async function tap(control: Locator): Promise<void> {
  await lookAt(control);
  await control.tap();
}

/** The player has taken a trick, and must answer a raise. */
const RAISED = recordOf(["AS KS QH", "JH JD JS"], "QC", "0 lead AS; 1 throw JH; 0 raise; 1 raise");

test("a double tap on any control of a table makes one change at most", async ({
  visit,
  server,
}) => {
  const [page, account] = [await visit(GUARDED), await newAccount(server.url)];
  const changes = changesBy(page);
  const controls = page.locator(".actions button:enabled, .take-back button, .table-menu button");
  const expected: Record<string, string[]> = {
    Accept: ["move"],
    Fold: ["move"],
    "Take back": ["TakeBack"],
  };
  await account.open(page, "");
  for (let index = 0; index < 5; index++) {
    await open(page, `table/${await account.practise(RAISED)}`);
    await expect(verb(page, "A")).toBeVisible();
    await expect(controls).toHaveCount(5);
    const control = controls.nth(index);
    const name = await control.innerText();
    const isRaise = name.includes("×");
    const isOffered = await control.isEnabled();
    changes.length = 0;
    await doubleTap(page, control);
    await page.waitForTimeout(LOOK_MS);
    expect(changes, name).toEqual(isRaise ? ["move"] : isOffered ? (expected[name] ?? []) : []);
    await expect(page.locator(".actions .warning"), name).toHaveCount(0);
  }
});

test("a double tap confirms no warning, and skips no verdict", async ({ visit, server }) => {
  const [page, account] = [await visit(GUARDED), await newAccount(server.url)];
  const changes = changesBy(page);
  await account.open(page, "");
  await doubleTap(page, button(page, "Play the computer"));
  await expect(page.locator(".actions button").first()).toBeVisible();
  await tap(page.locator(".actions .call"));
  await expect(button(page, "Take back")).toBeEnabled();
  await doubleTap(page, button(page, "Take back"));
  await expect(button(page, "Yes, take it back")).toBeVisible();
  expect(changes).toEqual(["PlayComputer", "move"]);

  const short = recordOf(["JS JH JD", "AC 10C QH"], "QC", "0 lead JS; 1 throw QH");
  await open(page, `table/${await account.practise(short)}`);
  await doubleTap(page, verb(page, "D"));
  await expect(page.locator(".actions .warning")).toContainText("cannot hold 31");
  await expect(button(page, "Declare anyway")).toBeVisible();

  await open(page, "lesson/first-hand");
  await tap(page.locator(".hand .advised"));
  await doubleTap(page, page.locator(".actions .advised"));
  await expect(page.locator(".talk")).toContainText("1 / 5");
  await tap(button(page, "Continue"));
  await expect(page.locator(".talk")).toContainText("2 / 5");
  await page.reload();
  await expect(page.locator(".talk")).toContainText("2 / 5");

  await open(page, "puzzles/daily");
  const offered = page.locator(".actions button:enabled").first();
  await expect(page.locator(".actions button").first()).toBeVisible();
  for (let card = 1; !(await offered.isVisible()); card++) await page.keyboard.press(String(card));
  await doubleTap(page, offered);
  await expect(page.locator(".ranked.best")).toBeVisible();
  await expect(page).toHaveURL(/daily$/);
  expect(changes.slice(2)).toEqual(["AnswerLessonStep", "AttemptPuzzle"]);
  await page.reload();
  await expect(page.locator(".ranked.best")).toBeVisible();
});

test("a count that is typed is the count, and no card", async ({ visit, server }) => {
  const [page, account] = [await visit({ guardsPresses: true }), await newAccount(server.url)];
  const changes = changesBy(page);
  const taken = recordOf(["AS KS QH", "JH JD JS"], "QC", "0 lead AS; 1 throw JH");
  await account.open(page, `table/${await account.practise(taken)}`);
  await expect(verb(page, "L")).toBeVisible();
  await page.waitForTimeout(LOOK_MS);
  await choose(page, "Counting");
  await expect(page.locator(".tutor input")).toBeFocused();
  await page.locator(".emblem").click({ force: true });
  await page.keyboard.type("11\n", { delay: 60 });
  await expect(page.locator(".tutor .right")).toBeVisible();
  expect(changes).toEqual([]);
});

test("typing goes on through a change of table, and is no move there", async ({
  visit,
  server,
}) => {
  const [page, account] = [
    await visit({ guardsPresses: true, withClock: true }),
    await newRegistered(server.url, "Typist"),
  ];
  const other = await newAccount(server.url, "Levan");
  const changes = changesBy(page);
  const clock = { turnMs: 60_000, reserveMs: 60_000 };
  const tournament = await makeTournament(account, { name: "Cup", clock });
  await account.open(page, "");
  for (const each of [account, other])
    await each.api(TournamentService).joinTournament({ tournament });
  await expect(page).toHaveURL(/#\/table\//);
  const first = page.url();
  const tableId = first.split("/").at(-1);
  await other
    .api(TableService)
    .watchTable({ subscription: { tableId } })
    [Symbol.asyncIterator]()
    .next();
  await expect(page.locator(".hand button").first()).toBeVisible();

  const message = page.getByRole("textbox", { name: "Message" });
  await message.pressSequentially("what a");
  await other.api(TableService).resign({ tableId });
  await expect(page.locator(".notice")).toContainText("Cup");
  await page.clock.fastForward(7000);
  await page.keyboard.type(" rare");
  await expect(page).toHaveURL(first);

  await page.clock.fastForward(10_000);
  await expect(page).not.toHaveURL(first);
  await page.goBack();
  await expect(message).toHaveValue("what a rare");

  await message.pressSequentially(" r");
  await open(page, `table/${await account.practise(RAISED).catch(() => "")}`);
  await page.keyboard.type("ed card, a fair draw\n", { delay: 40 });
  expect(changes).toEqual([]);
});

test("a card that is dragged onto the table is played, and the count waits to be read", async ({
  visit,
  server,
}) => {
  const page = await visit({ guardsPresses: true, pace: "normal", withClock: true });
  const account = await newAccount(server.url);
  const changes = changesBy(page);
  const rich = recordOf(["AS 10S AC", "JH JD KH"], "QC", "0 lead AS 10S; 1 throw JH JD");
  await account.open(page, `table/${await account.practise({ ...rich, raises: false })}`);
  await expect(verb(page, "L")).toBeVisible();
  await page.waitForTimeout(LOOK_MS);
  await page
    .locator(".hand")
    .getByRole("button", { name: /ace of clubs/ })
    .dragTo(page.locator(".emblem"), { force: true });
  await expect(verb(page, "D")).toBeHidden();
  await expect(verb(page, "D")).toBeVisible();
  await page.waitForTimeout(LOOK_MS);
  await verb(page, "D").click();
  await expect(page.locator(".plaque.won .counted")).toBeVisible();
  await page.clock.fastForward(9000);
  await expect(page.locator(".plaque.won .counted")).toBeVisible();
  await expect(page.locator(".line-result .count")).toHaveText(/\(\d+ : 0\)/);
  expect(changes).toEqual(["move", "move"]);
  expect(await page.evaluate(() => Boolean(document.activeElement?.closest(".actions")))).toBe(
    true,
  );
});
