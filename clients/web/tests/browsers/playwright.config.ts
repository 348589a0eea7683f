import { defineConfig } from "@playwright/test";

/** Playwright only runs these tests. It cannot drive a distribution's Firefox or WebKit. */
export default defineConfig({
  outputDir: "../../test-results/browsers",
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  timeout: 300_000,
  expect: { timeout: 30_000 },
});
