/** A table's updates and moves. */

import { equals } from "@bufbuild/protobuf";
import type { CallOptions, ConnectError } from "@connectrpc/connect";
import {
  type MakeMoveRequest,
  type PlayResponse,
  type Subscription,
  SubscriptionSchema,
  type Update,
} from "../gen/bura/v1/table_pb";
import { errorFrom } from "./refusals";
import { tables } from "./services";
import { tokenForTables } from "./session";
import { lost } from "./socket";
import { SocketOrConnect } from "./socket-or-connect";

export class TableConnection {
  readonly #awaited = new Map<string, (error?: ConnectError) => void>();
  readonly #route: SocketOrConnect<Update>;

  /** `subscription` says where to resume from at the moment when it is called. */
  constructor(subscription: () => Subscription) {
    let asked: Subscription;
    this.#route = new SocketOrConnect({
      token: tokenForTables,
      opening() {
        asked = subscription();
        return { case: "play", value: { kind: { case: "subscribe", value: asked } } };
      },
      isOutdated: () => !equals(SubscriptionSchema, asked, subscription()),
      read: (frame) => (frame.case === "play" ? this.#take(frame.value) : undefined),
      // Whatever ended the stream, the outcome of a move on it is unknown.
      onSocketEnd: () => {
        for (const settle of this.#awaited.values()) settle(lost());
      },
      async *onConnect(signal) {
        const responses = tables.watchTable({ subscription: subscription() }, { signal });
        for await (const { update } of responses) if (update) yield update;
      },
    });
  }

  /** One stream, to be read inside `follow`. */
  updates(signal: AbortSignal): AsyncGenerator<Update> {
    return this.#route.messages(signal);
  }

  /** One try, to be made inside `ask`. Between sockets it goes by Connect, so it need not wait. */
  async makeMove(request: MakeMoveRequest, options: CallOptions): Promise<void> {
    const { stream } = this.#route;
    if (!stream) {
      await tables.makeMove(request, options);
      return;
    }
    await new Promise<void>((resolve, reject) => {
      const timer = options.timeoutMs && setTimeout(stream.giveUp, options.timeoutMs);
      this.#awaited.set(request.requestId, (error) => {
        clearTimeout(timer);
        this.#awaited.delete(request.requestId);
        if (error) reject(error);
        else resolve();
      });
      stream.send({ case: "play", value: { kind: { case: "move", value: request } } });
    });
  }

  /** A refusal with no request id is the stream's own, and its end will repeat it. */
  #take({ update, outcome }: PlayResponse): Update | undefined {
    const error = outcome.case === "refusal" ? errorFrom(outcome.value) : undefined;
    this.#awaited.get(outcome.value?.requestId ?? "")?.(error);
    return update;
  }
}
