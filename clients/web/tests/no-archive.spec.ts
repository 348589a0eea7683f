import { spawn } from "node:child_process";
import { dirname, join } from "node:path";
import { expect } from "@playwright/test";
import { PuzzleService } from "../src/gen/bura/v1/puzzle_pb";
import { newAccount } from "./account";
import { test as base } from "./fixtures";
import { freePort } from "./free-port";
import { open, tapMove } from "./playing";
import { BURA, Server } from "./server";

// Given a Redis and no database, `bura up` runs no archive.
const test = base.extend({
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
    async ({}, use) => {
      const port = await freePort();
      const flags = ["--bind", "127.0.0.1", "--port", String(port), "--save", ""];
      const redis = spawn(join(dirname(BURA), "redis-server"), flags);
      const server = new Server();
      try {
        await new Promise((resolve, reject) => {
          redis.stdout.on("data", (text) => /Ready to accept/.test(text) && resolve(text));
          redis.on("error", reject).on("exit", reject);
        });
        server.flags = ["--redis", `redis://127.0.0.1:${port}`, "--redis-wait-replicas", "0"];
        await server.start();
        await use(server);
        await server.remove();
      } finally {
        redis.kill();
      }
    },
    { scope: "worker" },
  ],
});

test("without an archive, what needs one says so and the rest works", async ({ visit, server }) => {
  const account = await newAccount(server.url);
  const { puzzle } = await account.api(PuzzleService).getDailyPuzzle({});
  const page = await visit();
  await account.open(page, "puzzles/daily");
  await expect(page.locator(".standing")).toContainText("no archive");
  for (const move of puzzle?.view?.legalMoves.slice(0, 1) ?? []) await tapMove(page, move);
  await expect(page.locator(".verdict")).toBeVisible();
  for (const name of ["progress", "puzzles/mistakes"]) {
    await open(page, name);
    await expect(page.getByRole("alert"), name).toContainText("archive");
  }
  await open(page, `replay/${await account.playBadly()}`);
  await expect(page.locator(".hand .card")).toHaveCount(3);
  await expect(page.locator(".graph")).toBeVisible();
});
