import { expect } from "@playwright/test";
import { PHONE, SMALL_PHONE, test } from "./fixtures";
import { button, ownTurn, resign, speak, start } from "./playing";
import { expectSound } from "./soundness";

test("a guest is told how their account can be lost, until they register", async ({ visit }) => {
  const page = await visit({ device: SMALL_PHONE });
  const notice = page.getByRole("note");
  await expect(page.getByLabel("Your name")).toBeVisible();
  await expect(notice).toHaveCount(0);
  await start(page, "Nino", "Play the computer");
  await ownTurn(page);
  await resign(page);
  await expect(notice).toContainText("clear its data");
  await expectSound(page);

  await page.getByRole("link", { name: "New match" }).click();
  await expect(page.locator(".lobby").getByRole("note")).toBeInViewport();
  await speak(page, "ka");
  await expect(notice).toContainText("მონაცემებს წაშლით");
  await expectSound(page);
  await speak(page, "en");

  await notice.getByRole("link", { name: "Register" }).click();
  const form = page.locator("form", { has: button(page, "Take a name") });
  await form.getByLabel("Name").fill(`Nino ${Date.now()}`);
  await form.getByLabel("Password").fill("long enough");
  await button(page, "Take a name").click();
  await expect(button(page, "Sign out")).toBeVisible();
  await page.locator(".brand").click();
  await expect(button(page, "Play the computer")).toBeVisible();
  await expect(notice).toHaveCount(0);
});

for (const [screen, device] of [
  ["a laptop", { viewport: { width: 1366, height: 760 } }],
  ["a phone", PHONE],
] as const) {
  test(`on ${screen}, a newcomer starts with no scrolling and is called a guest once`, async ({
    visit,
  }) => {
    const page = await visit({ device });
    await expect(button(page, "Play the computer")).toBeInViewport({ ratio: 1 });
    await button(page, "Play the computer").click();
    await expect(page.locator(".plate", { hasText: "Guest" })).toHaveText("Guest");
  });
}
