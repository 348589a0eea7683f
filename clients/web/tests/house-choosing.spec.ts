import { expect } from "@playwright/test";
import { SMALL_PHONE, test } from "./fixtures";
import { button, choose, chooseHouseRules, lookAt, start } from "./playing";
import { expectSound } from "./soundness";

test("house rules are chosen by keyboard, follow the variant, and are remembered", async ({
  visit,
}) => {
  const page = await visit();
  const dialog = page.getByRole("dialog");
  await page.getByLabel("Another number of points").selectOption("21");
  await button(page, "House rules").press("Enter");
  await expect(dialog.getByRole("checkbox", { name: "Molodka" })).toBeFocused();
  for (const key of ["Space", "Tab", "Space"]) await page.keyboard.press(key);
  await expect(dialog.getByRole("checkbox", { checked: true }).last()).toHaveAccessibleDescription(
    /three aces wins/,
  );
  await expect(dialog).not.toContainText("Closed throws");
  await expectSound(page);
  await page.keyboard.press("Escape");
  await expect(button(page, "House rules 2")).toBeFocused();

  await page.reload();
  await expect(page.locator(".chosen-terms")).toHaveText("3 cards · to 21 · Molodka · Three aces");
  await choose(page, "5 cards");
  await expect(page.locator(".chosen-terms")).toHaveText("5 cards · to 21 · Molodka");
  await button(page, "House rules 1").click();
  await expect(dialog).toContainText("Closed throws");
  await expect(dialog).not.toContainText("Three aces");
  await button(page, "Clear all").click();
  await button(page, "Done").click();
  await choose(page, "3 cards", "11");
  await expect(page.locator(".chosen-terms")).toHaveText("3 cards · to 11");
});

test("every house rule has Georgian words, and fits a small phone", async ({ visit }) => {
  const page = await visit({ device: SMALL_PHONE, locale: "ka-GE" });
  for (const variant of ["5 კარტა", "3 კარტა"]) {
    await choose(page, variant);
    await page.locator(".house-button").tap();
    await expect(page.getByRole("dialog")).toContainText("მალიუტკა რიგით");
    await expect(page.getByRole("dialog")).not.toContainText(/[a-z]/i);
    for (const box of await page.getByRole("dialog").getByRole("checkbox").all()) await box.check();
    await expect(button(page, "მზადაა")).toBeInViewport({ ratio: 1 });
    await expectSound(page);
    await button(page, "მზადაა").tap();
  }
  await expectSound(page);
  await button(page, "თამაშის დაწყება").tap();
  await expect(page.locator(".top-bar")).toContainText("მაგიდის 7 წესი");
  await page.locator(".house-panel summary").tap();
  await expect(page.locator(".house-panel li")).toHaveCount(7);
  await expectSound(page);
});

test("preferences from before house rules open whole", async ({ visit }) => {
  const page = await visit();
  await page.evaluate(() =>
    localStorage.setItem(
      "bura.preferences",
      '{"version":1,"language":"en","variant":2,"target":7,"sukhoi":false,"level":3,"pace":"quick","rated":true,"public":true,"coach":true,"sound":false}',
    ),
  );
  await page.reload();
  for (const name of ["5 cards", "7", "Strong", "Rated, with no coach", "Let others watch"]) {
    await expect(page.getByLabel(name, { exact: true })).toBeChecked();
  }
  await lookAt(button(page, "Play the computer"));
  await button(page, "Play the computer").click();
  await expect(page.locator(".terms")).toHaveText("5 cards · to 7");
});

test("a rated match is refused with house rules, and a casual one is found", async ({ visit }) => {
  const [nino, levan] = [await visit(), await visit()];
  const terms = "3 cards · to 3 · Winner leads";
  await nino.getByLabel("Rated, with no coach").check();
  await expect(nino.locator(".problem")).toHaveCount(0);
  for (const page of [nino, levan]) await choose(page, "3");
  await expect(nino.getByText("A match to 3 counts for less than one to 11")).toBeVisible();
  for (const page of [nino, levan]) await chooseHouseRules(page, "Winner leads");
  await expect(nino.locator(".problem")).toContainText("keep the standard rules, to 3, 5, 7 or 11");
  await start(nino, "Nino", "Find a match");
  await expect(nino.getByRole("alert")).toContainText(/rated/i);
  await nino.getByRole("link", { name: "New match" }).click();
  await expect(nino.locator(".chosen-terms")).toHaveText(terms);

  await nino.getByLabel("Rated, with no coach").uncheck();
  await button(nino, "Find a match").click();
  await expect(nino.getByRole("list", { name: "House rules" })).toContainText("leads the next");
  await expectSound(nino);
  await start(levan, "Levan", "Find a match");
  for (const page of [nino, levan]) await expect(page.locator(".terms")).toHaveText(terms);
  const watcher = await visit({ at: "#/watch" });
  await watcher.locator("li", { hasText: terms }).getByRole("link").click();
  await expect(watcher.locator(".house-panel")).toContainText("Winner leads");
});
