/** A proxy on loopback that ends TLS, and mounts the real gateway under /cards/. */

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream";

const SELF_SIGNING = "req -x509 -newkey rsa:2048 -nodes -subj /CN=tests -keyout -";

export async function startTlsProxy(gatewayUrl: string) {
  const pem = execFileSync("openssl", SELF_SIGNING.split(" "), { stdio: "pipe" });
  const server = createServer({ key: pem, cert: pem }, (call, answer) => {
    const { method, headers, url = "" } = call;
    const address = gatewayUrl + url.replace(/^\/cards/, "");
    const onward = request(address, { method, headers, agent: false }, (reply) => {
      pipeline(reply, answer.writeHead(reply.statusCode ?? 502, reply.headers), () => {});
    });
    answer.on("close", () => onward.destroy());
    call.pipe(onward.on("error", () => answer.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `https://127.0.0.1:${(server.address() as AddressInfo).port}/cards/`,
    stop: () => server.close().closeAllConnections(),
  };
}
