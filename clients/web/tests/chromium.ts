import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Undefined if there is none, which leaves Playwright to use its own. */
export function chromiumPath(program: "chromium" | "chromium-headless-shell"): string | undefined {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, program));
  return process.env.CHROMIUM ?? onPath.find(existsSync);
}
