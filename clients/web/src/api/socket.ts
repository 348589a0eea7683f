/** The page's one WebSocket, and the streams on it. They fail with the same errors as Connect's. */

import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import {
  SocketRequestSchema,
  type SocketResponse,
  SocketResponseSchema,
} from "../gen/bura/v1/socket_pb";
import { errorFrom } from "./refusals";
import { TRANSPORT } from "./session";

const ADDRESS = `${TRANSPORT.baseUrl.replace(/^http/, "ws")}/socket`;
const SUBPROTOCOL = "bura.v1.proto";
/** Less than the gateway allows a socket with no stream, so that none is opened as it closes. */
const IDLE_MS = 5000;

export type Sent = NonNullable<MessageInitShape<typeof SocketRequestSchema>["kind"]>;
export type Received = SocketResponse["kind"];

export const lost = () => new ConnectError("The socket was lost.", Code.Unavailable);

let current: Socket | undefined;

addEventListener("offline", () => current?.close());

/** Whether the socket is open, and the gateway has answered on it. */
export const isSocketWorking = () => Boolean(current?.framesHeard);

class Socket {
  framesHeard = 0;
  readonly #socket = new WebSocket(ADDRESS, SUBPROTOCOL);
  readonly #streams = new Map<number, SocketStream>();
  #unsent: Uint8Array<ArrayBuffer>[] = [];
  #lastId = 0;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor() {
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onopen = () => {
      for (const frame of this.#unsent.splice(0)) this.#socket.send(frame);
    };
    this.#socket.onmessage = ({ data }) => {
      try {
        this.#receive(fromBinary(SocketResponseSchema, new Uint8Array(data)));
      } catch {
        this.close();
      }
    };
    this.#socket.onclose = () => this.close();
  }

  add(stream: SocketStream): number {
    clearTimeout(this.#idleTimer);
    this.#streams.set(++this.#lastId, stream);
    return this.#lastId;
  }

  remove(streamId: number): void {
    this.#streams.delete(streamId);
    if (!this.#streams.size) this.#idleTimer = setTimeout(() => this.close(), IDLE_MS);
  }

  send(request: MessageInitShape<typeof SocketRequestSchema>): void {
    const frame = toBinary(SocketRequestSchema, create(SocketRequestSchema, request));
    if (this.#socket.readyState === WebSocket.CONNECTING) this.#unsent.push(frame);
    else if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(frame);
  }

  /** Does not wait for the closing handshake, which a dead connection never finishes. */
  close(error = lost()): void {
    if (current === this) current = undefined;
    this.#socket.close();
    for (const stream of [...this.#streams.values()]) stream.end(error);
  }

  #receive({ streamId, kind }: SocketResponse): void {
    this.framesHeard++;
    const stream = this.#streams.get(streamId);
    if (kind.case !== "end") {
      stream?.take(kind);
      return;
    }
    const { refusal } = kind.value;
    const error = refusal && (refusal.reason ? errorFrom(refusal) : lost());
    if (streamId) stream?.end(error, true);
    else this.close(error);
  }
}

interface Listener {
  onMessage(message: Received): void;
  /** With no error if it ended with OK. `isAnswer` is false if the gateway did not end it. */
  onEnd(error: ConnectError | undefined, isAnswer: boolean): void;
}

export class SocketStream {
  isOpen = true;
  readonly #socket: Socket;
  readonly #id: number;
  #framesAtLastActivity: number;

  /** Some browsers throw if a policy forbids the socket. */
  constructor(
    accessToken: string,
    first: Sent,
    private readonly listener: Listener,
  ) {
    current ??= new Socket();
    this.#socket = current;
    this.#id = current.add(this);
    this.#framesAtLastActivity = current.framesHeard;
    current.send({ streamId: this.#id, accessToken, kind: first });
  }

  send(kind: Sent): void {
    this.#framesAtLastActivity = this.#socket.framesHeard;
    if (this.isOpen) this.#socket.send({ streamId: this.#id, kind });
  }

  close = (): void => {
    this.send({ case: "end", value: {} });
    this.end(lost());
  };

  /** For a stream that has been silent for too long. If all the others were too, the socket goes. */
  giveUp = (): void => {
    if (this.isOpen && this.#framesAtLastActivity === this.#socket.framesHeard)
      this.#socket.close();
    this.close();
  };

  take(message: Received): void {
    this.#framesAtLastActivity = this.#socket.framesHeard;
    this.listener.onMessage(message);
  }

  end(error: ConnectError | undefined, isAnswer = false): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.#socket.remove(this.#id);
    this.listener.onEnd(error, isAnswer);
  }
}
