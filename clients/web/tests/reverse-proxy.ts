/** A proxy on loopback in front of the real gateway. It notes what passes, and can spoil sockets. */

import { on, once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { type Duplex, pipeline, type Readable } from "node:stream";

async function* oneBehind(body: Readable): AsyncGenerator<Buffer> {
  let held: Buffer | undefined;
  for await (const [chunk] of on(body, "data", { close: ["end"] })) {
    if (held) yield held;
    held = chunk;
  }
  if (held) yield held;
}

export class ReverseProxy {
  url = "";
  /** What becomes of the next upgrade. `stripped` makes it a plain GET, as an older gateway does. */
  sockets: "passed" | "refused" | "stripped" | "unanswered" | "opened but silent" = "passed";
  /** Whether each chunk of WatchTable waits for the next, as it may in WebKit (its bug 322545). */
  holdsChunks = false;
  /** The method of each Connect call. */
  calls: string[] = [];
  upgrades = 0;

  #tunnels = new Set<{ browser: Duplex; gateway: Duplex }>();
  #connections = new Set<Duplex>();
  #gateway: { host: string; port: number };
  #server = createServer((call, answer) => this.#forward(call, answer))
    .on("upgrade", (call, browser) => this.#upgrade(call, browser))
    .on("connection", (connection) => this.#connections.add(connection));

  constructor(gatewayUrl: string) {
    const { hostname, port } = new URL(gatewayUrl);
    this.#gateway = { host: hostname, port: Number(port) };
  }

  async start(): Promise<void> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.#server.close();
    for (const connection of this.#connections) connection.destroy();
  }

  count(method: string): number {
    return this.calls.filter((each) => each === method).length;
  }

  /** The open sockets lose whatever that end sends from now on. */
  dropFramesFrom(end: "browser" | "gateway"): void {
    for (const tunnel of this.#tunnels) tunnel[end].unpipe().resume();
  }

  cutSockets(): void {
    for (const { browser } of this.#tunnels) browser.destroy();
  }

  /** Sends the browser a close frame with code 1000, which the gateway never sent. */
  closeSocketsNormally(): void {
    this.dropFramesFrom("gateway");
    for (const { browser } of this.#tunnels) browser.end(Uint8Array.of(0x88, 2, 0x03, 0xe8));
  }

  #forward(call: IncomingMessage, answer: ServerResponse): void {
    const { url: path = "", method, headers } = call;
    if (path.startsWith("/api/")) this.calls.push(path.slice(path.lastIndexOf("/") + 1));
    const onward = request({ ...this.#gateway, path, method, headers, agent: false }, (reply) => {
      answer.writeHead(reply.statusCode ?? 502, reply.headers);
      if (this.holdsChunks && path.endsWith("/WatchTable"))
        pipeline(reply, oneBehind, answer, () => {});
      else pipeline(reply, answer, () => {});
    });
    onward.on("error", () => answer.destroy());
    answer.on("close", () => onward.destroy());
    call.pipe(onward);
  }

  #upgrade(call: IncomingMessage, browser: Duplex): void {
    this.upgrades++;
    browser.on("error", () => {});
    if (this.sockets === "unanswered") return;
    if (this.sockets === "refused") {
      browser.end("HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\n\r\n");
      return;
    }
    const headers = Object.entries(call.headers)
      .filter(([name]) => this.sockets !== "stripped" || !["upgrade", "connection"].includes(name))
      .map(([name, value]) => `${name}: ${value}\r\n`);
    const gateway = connect({ ...this.#gateway, noDelay: true });
    gateway.write(`GET ${call.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
    gateway.on("error", () => browser.destroy()).pipe(browser);
    if (this.sockets !== "opened but silent") browser.pipe(gateway);
    const tunnel = { browser, gateway };
    this.#tunnels.add(tunnel);
    browser.on("close", () => {
      this.#tunnels.delete(tunnel);
      gateway.destroy();
    });
  }
}
