/** Each service in a process of its own, on loopback, so that one can be taken away. */

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { freePort } from "./free-port";
import { BURA, env } from "./server";

const SERVICES = ["players", "matchmaker", "table", "coach", "gateway"] as const;
type Name = (typeof SERVICES)[number] | "redis";

export class SeparateServices {
  url = "";
  #data = mkdtempSync(join(tmpdir(), "bura-"));
  #ports = new Map<Name, number>();
  #processes = new Map<Name, ChildProcess>();

  constructor(private readonly settings: Record<string, string>) {}

  async start(): Promise<void> {
    for (const name of ["redis", ...SERVICES] as const) this.#ports.set(name, await freePort());
    this.url = `http://${this.#address("gateway")}/`;
    const flags = ["--bind", "127.0.0.1", "--port", `${this.#ports.get("redis")}`, "--save", ""];
    await this.#run("redis", spawn(join(dirname(BURA), "redis-server"), flags));
    await Promise.all(SERVICES.map((name) => this.serve(name)));
  }

  serve(name: Name, database = "own"): Promise<void> {
    const settings = {
      BURA_SECRET: "only for tests, never for play",
      BURA_REDIS_URL: `redis://${this.#address("redis")}`,
      BURA_REDIS_WAIT_REPLICAS: "0",
      BURA_DATABASE_URL: `sqlite:///${this.#data}/${database}.sqlite`,
      ...Object.fromEntries(
        SERVICES.map((each) => [`BURA_${each.toUpperCase()}_ADDRESS`, this.#address(each)]),
      ),
      ...this.settings,
    };
    const words = ["serve", name, "--port", `${this.#ports.get(name)}`];
    return this.#run(name, spawn(BURA, words, { env: { ...env, ...settings } }));
  }

  async kill(name: Name): Promise<void> {
    const child = this.#processes.get(name);
    if (child?.kill("SIGKILL")) await once(child, "exit");
  }

  async wipeRedis(): Promise<void> {
    const socket = connect(this.#ports.get("redis") ?? 0, "127.0.0.1");
    socket.write("FLUSHALL\r\n");
    await once(socket, "data");
    socket.destroy();
  }

  async remove(): Promise<void> {
    await Promise.all([...this.#processes.keys()].map((name) => this.kill(name)));
    rmSync(this.#data, { recursive: true });
  }

  #address(name: Name): string {
    return `127.0.0.1:${this.#ports.get(name)}`;
  }

  #run(name: Name, child: ChildProcess): Promise<void> {
    this.#processes.set(name, child);
    let output = "";
    return new Promise((resolve, reject) => {
      for (const pipe of [child.stdout, child.stderr]) {
        pipe?.on("data", (text) => {
          output += text;
          if (/ready on|Ready to accept/.test(output)) resolve();
        });
      }
      child.on("error", reject).on("exit", () => reject(new Error(output)));
    });
  }
}
