/** The Play stream on one WebSocket. It fails with the same errors as a Connect call. */

import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import {
  type MakeMoveRequest,
  PlayRequestSchema,
  PlayResponseSchema,
  type Subscription,
  type Update,
} from "../gen/bura/v1/table_pb";
import { errorFrom } from "./refusals";
import { TRANSPORT, tokenForTables } from "./session";

const ADDRESS = `${TRANSPORT.baseUrl.replace(/^http/, "ws")}/play`;
const SUBPROTOCOL = "bura.v1.proto";
const NORMAL_CLOSURE = 1000;

const lost = () => new ConnectError("The socket was lost.", Code.Unavailable);

export class PlaySocket {
  #socket: WebSocket;
  #unread: Update[] = [];
  #awaited = new Map<string, (error?: ConnectError) => void>();
  #isAnswered = false;
  #ending: { error?: ConnectError } | undefined;
  #wake = () => {};

  /** Gives nothing if the gateway has not answered within `patienceMs`. A refusal is an answer. */
  static async open(
    subscription: Subscription,
    signal: AbortSignal,
    patienceMs: number,
  ): Promise<PlaySocket | undefined> {
    const token = await tokenForTables();
    signal.throwIfAborted();
    let socket: PlaySocket;
    try {
      socket = new PlaySocket(token, subscription, signal);
    } catch {
      return undefined; // Some browsers throw if a policy forbids the socket.
    }
    const timer = setTimeout(socket.close, patienceMs);
    await socket.#change();
    clearTimeout(timer);
    return socket.#isAnswered ? socket : undefined;
  }

  private constructor(
    token: string,
    subscription: Subscription,
    private readonly signal: AbortSignal,
  ) {
    this.#socket = new WebSocket(ADDRESS, SUBPROTOCOL);
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onopen = () => {
      this.#socket.send(`Bearer ${token}`);
      this.#send({ case: "subscribe", value: subscription });
    };
    this.#socket.onmessage = ({ data }) => {
      try {
        this.#receive(data);
      } catch {
        this.close();
      }
    };
    this.#socket.onclose = ({ code }) => this.#end(code === NORMAL_CLOSURE ? undefined : lost());
    signal.addEventListener("abort", this.close);
  }

  get isOpen(): boolean {
    return !this.#ending;
  }

  close = (): void => this.#end(lost());

  async *updates(): AsyncGenerator<Update> {
    for (;;) {
      const update = this.#unread.shift();
      if (update) yield update;
      else if (!this.#ending) await this.#change();
      else if (this.#ending.error) throw this.#ending.error;
      else return;
    }
  }

  /** A socket that leaves a move unanswered for `timeoutMs` is taken for dead, and closed. */
  makeMove(request: MakeMoveRequest, timeoutMs: number | undefined): Promise<void> {
    return new Promise((resolve, reject) => {
      const timer = timeoutMs === undefined ? undefined : setTimeout(this.close, timeoutMs);
      this.#awaited.set(request.requestId, (error) => {
        clearTimeout(timer);
        this.#awaited.delete(request.requestId);
        if (error) reject(error);
        else resolve();
      });
      this.#send({ case: "move", value: request });
    });
  }

  #send(kind: MessageInitShape<typeof PlayRequestSchema>["kind"]): void {
    // A socket that is closing drops the frame, and its close event fails the move.
    if (this.#socket.readyState !== WebSocket.OPEN) return;
    this.#socket.send(toBinary(PlayRequestSchema, create(PlayRequestSchema, { kind })));
  }

  #receive(data: unknown): void {
    if (!(data instanceof ArrayBuffer)) throw new TypeError("The gateway sends no text frames.");
    const { update, outcome } = fromBinary(PlayResponseSchema, new Uint8Array(data));
    this.#isAnswered = true;
    if (update) this.#unread.push(update);
    this.#wake();
    if (outcome.case === "accepted") {
      this.#awaited.get(outcome.value.requestId)?.();
    } else if (outcome.case === "refusal") {
      const { requestId } = outcome.value;
      if (requestId) this.#awaited.get(requestId)?.(errorFrom(outcome.value));
      else this.#end(errorFrom(outcome.value));
    }
  }

  /** Does not wait for the closing handshake, which a dead connection never finishes. */
  #end(error: ConnectError | undefined): void {
    if (this.#ending) return;
    this.#ending = { error };
    this.signal.removeEventListener("abort", this.close);
    this.#socket.close();
    // Whatever ended the stream, the outcome of a move on it is unknown.
    for (const settle of this.#awaited.values()) settle(lost());
    this.#wake();
  }

  /** Resolves at the next frame, or at the end. */
  #change(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }
}
