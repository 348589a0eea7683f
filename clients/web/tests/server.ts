/** A real `bura up`, with its own Redis, on loopback. */

import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const BURA = fileURLToPath(new URL("../../../.venv/bin/bura", import.meta.url));

export const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith("BURA_")),
);

export class Server {
  url = "";
  output = "";
  #data = mkdtempSync(join(tmpdir(), "bura-"));
  #process: ChildProcess | undefined;

  flags: string[] = [];

  /** A restart comes back on the same port. */
  start(data = this.#data): Promise<void> {
    const port = this.url ? new URL(this.url).port : "0";
    const words = ["up", "--port", "0", "--http-port", port, "--data", data];
    words.push("--settled-days", "0", ...this.flags);
    const child = spawn(BURA, words, { env });
    this.#process = child;
    return new Promise((resolve, reject) => {
      for (const pipe of [child.stdout, child.stderr]) {
        pipe.on("data", (text) => {
          this.output += text;
          const address = /open (http:\S+)/.exec(String(text))?.[1];
          if (!address) return;
          this.url = address;
          resolve();
        });
      }
      child.on("error", reject).on("exit", () => reject(new Error(this.output)));
    });
  }

  /** Where it serves gRPC. */
  get address(): string {
    const address = [...this.output.matchAll(/ready on (\S+),/g)].at(-1)?.[1];
    if (!address) throw new Error("The server has not started.");
    return address;
  }

  /** Runs `bura admin` against it. */
  async admin(...words: string[]): Promise<string> {
    const flags = ["--server", this.address, "--data", this.#data];
    return (await promisify(execFile)(BURA, ["admin", ...words, ...flags], { env })).stdout;
  }

  /** A credential, by default an operator's, made from the secret. */
  async token(...flags: string[]): Promise<string> {
    const words = ["admin", "token", ...flags, "--data", this.#data];
    return (await promisify(execFile)(BURA, words, { env })).stdout.trim();
  }

  async stop(how: "SIGTERM" | "SIGKILL"): Promise<void> {
    if (this.#process?.kill(how)) await once(this.#process, "exit");
  }

  async restartOn(store: "an empty store" | "its own store"): Promise<void> {
    await this.stop("SIGTERM");
    await this.start(store === "its own store" ? this.#data : join(this.#data, "empty"));
  }

  async remove(): Promise<void> {
    await this.stop("SIGTERM");
    rmSync(this.#data, { recursive: true });
  }
}
