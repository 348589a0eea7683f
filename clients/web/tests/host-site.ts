/** `examples/host_site.py`, on loopback. */

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { BURA, env, type Server } from "./server";

const EXAMPLE = fileURLToPath(new URL("../../../examples/host_site.py", import.meta.url));

export class HostSite {
  /** To a browser, `localhost` is another site than Bura's 127.0.0.1. */
  readonly url: string;
  token = "";
  #process: ChildProcess | undefined;

  constructor(readonly port: number) {
    this.url = `http://localhost:${port}`;
  }

  async start(server: Server): Promise<void> {
    this.token = await server.token("--role", "backend", "--name", "club");
    const words = [EXAMPLE, String(this.port), server.url, server.address];
    const child = spawn(BURA.replace(/bura$/, "python"), words, {
      env: { ...env, BACKEND_TOKEN: this.token },
      stdio: ["ignore", "ignore", "pipe"],
    });
    this.#process = child;
    let output = "";
    await new Promise<void>((resolve, reject) => {
      child.stderr.on("data", (text) => {
        output += text;
        if (output.includes("running on")) resolve();
      });
      child.on("error", reject).on("exit", () => reject(new Error(output)));
    });
  }

  async stop(): Promise<void> {
    if (this.#process?.kill()) await once(this.#process, "exit");
  }
}
