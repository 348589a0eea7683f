import { expect } from "@playwright/test";
import { newAccount } from "./account";
import { test } from "./fixtures";
import { button, open } from "./playing";

test("a shared match opens with no account, until it is withdrawn", async ({ visit, server }) => {
  const [page, account] = [await visit(), await newAccount(server.url)];
  await account.open(page, `replay/${await account.playBadly()}`);
  for (let time = 0; time < 2; time++) {
    await button(page, "Play from here").click();
    await expect(page).toHaveURL(/#\/table\//);
    await page.goBack();
  }
  await button(page, "Share the match").click();
  const friend = await visit({ at: await page.getByLabel("Send this link").inputValue() });
  await expect(friend).toHaveTitle("A match · Nino · Bura");
  await friend.keyboard.press("ArrowRight");
  await expect(friend.locator(".last-move")).toContainText("lead");
  expect(await friend.evaluate(() => localStorage["bura.sign-in"])).toBeUndefined();

  await open(page, "");
  await expect(page.locator(".unfinished")).toHaveText([/Return to your practice/]);
  await open(page, "account");
  await button(page, "Face 4").click();
  await expect(button(page, "Face 4")).toHaveAttribute("aria-pressed", "true");
  await button(page, "Withdraw").click();
  await expect(button(page, "Withdraw")).toHaveCount(0);
  await friend.reload();
  await expect(friend.getByRole("alert")).toContainText("withdrawn");

  await open(friend, `history/${account.id}`);
  await expect(friend.locator(".list")).toContainText("No public matches");
});
