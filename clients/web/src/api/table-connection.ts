/** A table's updates and moves: on the WebSocket, or on Connect while the socket is blocked. */

import { equals } from "@bufbuild/protobuf";
import type { CallOptions } from "@connectrpc/connect";
import {
  type MakeMoveRequest,
  type Subscription,
  SubscriptionSchema,
  type Update,
} from "../gen/bura/v1/table_pb";
import { PlaySocket } from "./play-socket";
import { pause } from "./retrying";
import { tables } from "./services";

/** How long a player is kept waiting for a socket, which a proxy may have swallowed. */
const FIRST_TRY_MS = 3000;
const BACKGROUND_TRY_MS = 10_000;
const LONGEST_RETRY_MS = 300_000;

/** Sockets that have failed in a row while Connect worked. An outage fails both, and adds none. */
let blockedTries = 0;

export class TableConnection {
  #socket: PlaySocket | undefined;

  /** `subscription` says where to resume from at the moment when it is called. */
  constructor(private readonly subscription: () => Subscription) {}

  /** One stream, to be read inside `follow`. */
  async *updates(signal: AbortSignal): AsyncGenerator<Update | undefined> {
    this.#socket = blockedTries
      ? undefined
      : await PlaySocket.open(this.subscription(), signal, FIRST_TRY_MS);
    if (!this.#socket) yield* this.#updatesOnConnect(signal);
    if (this.#socket) yield* this.#socket.updates();
  }

  /** One try, to be made inside `ask`. Between sockets it goes by Connect, so it need not wait. */
  async makeMove(request: MakeMoveRequest, options: CallOptions): Promise<void> {
    if (this.#socket?.isOpen) await this.#socket.makeMove(request, options.timeoutMs);
    else await tables.makeMove(request, options);
  }

  /** Ends with the stream, or when a socket has taken over. */
  async *#updatesOnConnect(signal: AbortSignal): AsyncGenerator<Update | undefined> {
    signal.throwIfAborted();
    const call = new AbortController();
    signal.addEventListener("abort", () => call.abort(signal.reason));
    const request = { subscription: this.subscription() };
    let isRegaining = false;
    try {
      for await (const { update } of tables.watchTable(request, { signal: call.signal })) {
        if (this.#socket) return;
        yield update;
        if (!isRegaining) this.#regainSocket(signal).then(() => call.abort());
        isRegaining = true;
      }
    } catch (error) {
      if (!this.#socket) throw error;
    }
  }

  /** Tries ever more seldom, since what looked like a block may have been the end of an outage. */
  async #regainSocket(signal: AbortSignal): Promise<void> {
    for (;;) {
      await pause(Math.min(1000 * 4 ** blockedTries, LONGEST_RETRY_MS), signal);
      if (signal.aborted) return;
      const asked = this.subscription();
      const socket = await PlaySocket.open(asked, signal, BACKGROUND_TRY_MS).catch(() => undefined);
      if (signal.aborted) return;
      blockedTries = socket?.isOpen ? 0 : blockedTries + 1;
      // If Connect has brought more in the meantime, this socket would repeat it.
      if (socket?.isOpen && equals(SubscriptionSchema, asked, this.subscription())) {
        this.#socket = socket;
        return;
      }
      socket?.close();
    }
  }
}
