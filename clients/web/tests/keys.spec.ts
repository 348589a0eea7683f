import { expect, type Page } from "@playwright/test";
import { test } from "./fixtures";
import { button, invitationLink, making, ownTurn, start, toAct, verb, version } from "./playing";

/** A turn on which cards may be laid, against the computer. */
async function toLay(page: Page): Promise<void> {
  while ((await ownTurn(page)) && (await verb(page, "A").or(verb(page, "U")).count())) {
    await making(page, () => verb(page, "A").or(verb(page, "U")).first().click());
  }
}

test("typing on after a click on Send makes no move", async ({ visit }) => {
  const host = await visit();
  const friend = await visit({ at: await invitationLink(host, "Nino") });
  await start(friend, "Dato", "Sit here");
  const caller = await toAct([host, friend]);
  await making(caller, () => verb(caller, "R").click());
  const page = caller === host ? friend : host;
  await expect(verb(page, "F")).toBeVisible();
  const before = await version(page);

  await page.getByRole("textbox", { name: "Message" }).fill("hello");
  await button(page, "Send").click();
  await page.keyboard.type("fine");
  await page.keyboard.press("Enter");
  await expect(caller.locator(".chat")).toContainText("fine");
  expect(await version(page)).toBe(before);
});

const CLICKS: Record<string, (page: Page) => Promise<void>> = {
  "a line of advice": (page) => page.locator(".ranked.best").click(),
  Hide: (page) => button(page, "Hide").click(),
  "a pace": async (page) => {
    await page.locator(".table-menu summary").click();
    await page.getByRole("radio", { name: "Normal" }).check();
  },
};

for (const [what, click] of Object.entries(CLICKS)) {
  test(`after a click on ${what}, keys pick and Enter plays`, async ({ visit }) => {
    const page = await visit();
    await start(page, "Nino", "Play the computer");
    await toLay(page);
    await click(page);
    await page.keyboard.press("Escape");
    const laying = verb(page, "L").or(verb(page, "T"));
    for (const key of ["1", "2", "3"]) {
      if (!(await laying.isEnabled())) await page.keyboard.press(key);
    }
    await making(page, () => page.keyboard.press("Enter"));
  });
}

test("Enter presses a button that Tab has reached", async ({ visit }) => {
  const page = await visit();
  await start(page, "Nino", "Play the computer");
  await toLay(page);
  await page.locator(".ranked.best").click();
  await page.keyboard.press("Shift+Tab");
  await expect(button(page, "Hide")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(button(page, "Show")).toBeVisible();
});
