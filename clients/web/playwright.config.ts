import { defineConfig } from "@playwright/test";
import { chromiumPath } from "./tests/chromium";

/** These wait out a server's real timeouts, so they go first, while there is other work to do. */
const TIMEOUTS = ["absence.spec.ts", "finding.spec.ts", "tournaments.spec.ts"];

export default defineConfig({
  testDir: "tests",
  projects: [
    { name: "unit", testDir: "tests/unit", workers: 1 },
    { name: "timeouts", testMatch: TIMEOUTS, workers: 2 },
    { name: "pages", testIgnore: ["**/tests/unit/**", "**/tests/browsers/**", ...TIMEOUTS] },
  ],
  fullyParallel: true,
  // A test spends much of its time waiting, so two workers leave two cores half idle.
  workers: 4,
  forbidOnly: true,
  reporter: "list",
  timeout: 480_000,
  expect: { timeout: 30_000 },
  use: {
    actionTimeout: 30_000,
    // The whole browser would also build a window, with pages of its own, for every visitor.
    launchOptions: { executablePath: chromiumPath("chromium-headless-shell") },
  },
});
