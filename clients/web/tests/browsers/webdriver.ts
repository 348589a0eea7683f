/** As much of W3C WebDriver as the tests need. */

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect } from "@playwright/test";
import { freePort } from "../free-port";

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

const onPath = (name: string) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

const DRIVERS = {
  Firefox: {
    program: "geckodriver",
    flags: ["--websocket-port=0"],
    capabilities: { "moz:firefoxOptions": { binary: onPath("firefox-esr"), args: ["-headless"] } },
  },
  WebKit: { program: "WebKitWebDriver", flags: [], capabilities: {} },
};

export type Engine = keyof typeof DRIVERS;

export class Browser {
  #driver: ChildProcess | undefined;
  #url = "";

  async start(engine: Engine): Promise<void> {
    const { program, flags, capabilities } = DRIVERS[engine];
    const port = await freePort();
    // In a group of its own, so that the browser can be stopped with it.
    this.#driver = spawn(program, [`--port=${port}`, ...flags], {
      stdio: "ignore",
      detached: true,
    });
    await once(this.#driver, "spawn");
    this.#url = `http://127.0.0.1:${port}`;
    await expect(() => this.#command("GET", "status")).toPass({ timeout: 30_000 });
    const { sessionId } = await this.#command<{ sessionId: string }>("POST", "session", {
      capabilities: { alwaysMatch: { ...capabilities, timeouts: { implicit: 30_000 } } },
    });
    this.#url += `/session/${sessionId}`;
  }

  async stop(): Promise<void> {
    const signal = AbortSignal.timeout(10_000);
    await fetch(this.#url, { method: "DELETE", signal }).catch(() => {});
    if (this.#driver?.pid) process.kill(-this.#driver.pid, "SIGKILL");
  }

  resize(width: number, height: number): Promise<void> {
    return this.#command("POST", "window/rect", { width, height });
  }

  open(url: string): Promise<void> {
    return this.#command("POST", "url", { url });
  }

  reload(): Promise<void> {
    return this.#command("POST", "refresh", {});
  }

  async click(selector: string): Promise<void> {
    await this.#command("POST", `${await this.#find(selector)}/click`, {});
  }

  async type(selector: string, text: string): Promise<void> {
    await this.#command("POST", `${await this.#find(selector)}/value`, { text });
  }

  async text(selector: string): Promise<string> {
    return this.#command("GET", `${await this.#find(selector)}/property/textContent`);
  }

  /** `script` runs in the page, so it can use nothing from around it. */
  evaluate<Result>(script: () => Result): Promise<Awaited<Result>> {
    return this.#command("POST", "execute/sync", { script: `return (${script})()`, args: [] });
  }

  async screenshot(): Promise<Buffer> {
    return Buffer.from(await this.#command<string>("GET", "screenshot"), "base64");
  }

  /** Waits for the element. A selector that starts with a slash is XPath, and any other CSS. */
  async #find(value: string): Promise<string> {
    const using = value.startsWith("/") ? "xpath" : "css selector";
    const found = await this.#command<Record<string, string>>("POST", "element", { using, value });
    return `element/${found[ELEMENT]}`;
  }

  async #command<Value>(method: string, path: string, body?: object): Promise<Value> {
    const sent = JSON.stringify(body);
    const headers = { "content-type": "application/json" };
    const response = await fetch(`${this.#url}/${path}`, { method, headers, body: sent });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path} ${sent ?? ""}: ${value.error}: ${value.message}`);
    return value;
  }
}
