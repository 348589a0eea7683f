import { type ChildProcess, spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, type Page } from "@playwright/test";
import { SMALL_PHONE, test } from "./fixtures";
import { freePort } from "./free-port";
import { button, ownTurn, start } from "./playing";
import { Server } from "./server";
import { expectSound } from "./soundness";

const PROVIDER = fileURLToPath(new URL("provider.mjs", import.meta.url));
const club = new Server();
let provider: ChildProcess;

async function continueAs(page: Page, user: string): Promise<void> {
  await page.goto(`${club.url}/#/account`);
  await page.getByRole("button", { name: /The Club/ }).click();
  await page.locator("input[name=user]").fill(user);
  await button(page, "Go on").click();
}

test.describe("with a provider", () => {
  test.describe.configure({ mode: "serial" });

  test.beforeAll(async () => {
    const port = await freePort();
    const settings = { id: "club", name: "The Club", issuer: `http://127.0.0.1:${port}` };
    const client = { client_id: "bura", client_secret: "only for: tests+" };
    club.flags = ["--oidc-providers", JSON.stringify([{ ...settings, ...client }])];
    await club.start();
    provider = spawn(process.execPath, [PROVIDER, String(port), `${club.url}/`]);
    await new Promise((resolve, reject) => {
      provider.stdout?.on("data", (text) => /ready on/.test(text) && resolve(text));
      provider.on("exit", reject);
    });
  });

  test.afterAll(async () => {
    provider.kill();
    await club.remove();
    expect(club.output).not.toMatch(/Traceback|"level": "error"/);
  });

  test("a guest keeps their match, and the next is warned before it is left", async ({ visit }) => {
    const first = await visit({ at: club.url });
    await start(first, "Nino", "Play the computer");
    await ownTurn(first);
    await continueAs(first, "member 1");
    await expect(first.getByLabel("Name")).toHaveValue("Nino");
    expect(first.url()).toBe(`${club.url}/#/signing-in`);
    await expectSound(first);
    await button(first, "Take a name").click();
    await expect(first.getByRole("link", { name: "Return to your match" })).toBeVisible();
    await first.getByRole("link", { name: "Nino" }).click();
    await expect(button(first, "Sign out")).toBeVisible();
    await expect(first.getByLabel("Password")).toHaveCount(0);

    const second = await visit({ at: club.url, device: SMALL_PHONE });
    await start(second, "Dato", "Play the computer");
    await ownTurn(second);
    await continueAs(second, "member 1");
    await expect(second.getByText("stay behind")).toBeVisible();
    await expectSound(second);
    await second.getByRole("link", { name: "Stay a guest" }).click();
    await second.goto(`${club.url}/#/account`);
    await expect(second.getByRole("heading", { level: 1 })).toHaveText("Dato");
    await second.getByRole("button", { name: /The Club/ }).click();
    await button(second, "Go to my account").click();
    await second.getByRole("link", { name: "Return to your match" }).waitFor();
    await second.goto(`${club.url}/#/account`);
    await expect(second.getByRole("heading", { level: 1 })).toHaveText("Nino");
  });

  test("a taken name, a refusal and a provider that is down are each said", async ({ visit }) => {
    const page = await visit({ at: club.url });
    await continueAs(page, "");
    await expect(page.getByRole("alert")).toContainText("did not sign you in");
    await continueAs(page, "member 2");
    await page.getByLabel("Name").fill("nino");
    await button(page, "Take a name").click();
    await expect(page.getByRole("alert")).toContainText("taken");
    await page.reload();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Your account");
    const withTheClub = page.getByRole("button", { name: /The Club/ });
    await expect(withTheClub).toBeVisible();

    provider.kill();
    await club.restartOn("its own store");
    await withTheClub.click();
    await expect(page.getByRole("alert")).toHaveText(/The Club does not answer/);
  });
});

test("a recovery code is shown once, and replaces a forgotten password", async ({ visit }) => {
  const name = `Forgetful ${Date.now()}`;
  const first = await visit({ at: "#/account", device: SMALL_PHONE });
  const taking = first.locator("form", { has: button(first, "Take a name") });
  await taking.getByLabel("Name").fill(name);
  await taking.getByLabel("Password").fill("soon forgotten");
  await button(first, "Take a name").click();
  const code = await first.locator(".recovery code").innerText();
  await expectSound(first);
  expect(await first.evaluate(() => JSON.stringify(localStorage))).not.toContain(code);
  await button(first, "I have saved it").click();
  await expect(first.locator(".recovery")).toHaveCount(0);

  const second = await visit({ at: "#/account" });
  await button(second, "Forgot your password?").click();
  const form = second.locator("form", { has: button(second, "Recover your account") });
  await form.getByLabel("Name").fill(name);
  await form.getByLabel("New password").fill("well remembered");
  await form.getByLabel("Recovery code").fill("0000");
  await form.getByRole("button").click();
  await expect(form.getByRole("alert")).toContainText("wrong");
  await form.getByLabel("Recovery code").fill(code.toUpperCase());
  await form.getByRole("button").click();
  await expect(second.getByRole("heading", { level: 1 })).toHaveText(name);
  await expect(second.locator(".recovery code")).toHaveText(/^([0-9a-f]{4}-){5}[0-9a-f]{4}$/);
  await expect(second.locator(".recovery code")).not.toHaveText(code);
});
