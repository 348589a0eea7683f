/** A stream that is read on the WebSocket, or by Connect while the socket is blocked. */

import type { ConnectError } from "@connectrpc/connect";
import { isSilence, pause } from "./retrying";
import { type Received, type Sent, SocketStream } from "./socket";

/** How long a player is kept waiting for a socket, which a proxy may have swallowed. */
const FIRST_TRY_MS = 3000;
const BACKGROUND_TRY_MS = 10_000;
const LONGEST_RETRY_MS = 300_000;

/** Sockets that have failed in a row while Connect worked. An outage fails both, and adds none. */
let blockedTries = 0;
/** Sent when one stream finds that the socket works again, so that the others follow. */
const regains = new EventTarget();

export interface Route<Message> {
  token(): Promise<string>;
  /** What opens the stream, as things stand at the moment when it is called. */
  opening(): Sent;
  /** Whether the stream that was last opened would repeat what Connect has brought since. */
  isOutdated?(): boolean;
  /** The message in a frame, if it holds one. */
  read(frame: Received): Message | undefined;
  onSocketEnd?(): void;
  onConnect(signal: AbortSignal): AsyncIterable<Message>;
}

/** A stream on the socket, with what it has brought that has yet to be read. */
class Reader<Message> {
  readonly stream: SocketStream;
  isAnswered = false;
  #unread: Message[] = [];
  #error: ConnectError | undefined;
  #wake = () => {};

  constructor(route: Route<Message>, token: string, opening: Sent, signal: AbortSignal) {
    const leave = () => (isSilence(signal.reason) ? this.stream.giveUp() : this.stream.close());
    this.stream = new SocketStream(token, opening, {
      onMessage: (frame) => {
        const message = route.read(frame);
        if (message) this.#unread.push(message);
        this.isAnswered = true;
        this.#wake();
      },
      onEnd: (error, isAnswer) => {
        signal.removeEventListener("abort", leave);
        this.#error = error;
        this.isAnswered ||= isAnswer;
        route.onSocketEnd?.();
        this.#wake();
      },
    });
    signal.addEventListener("abort", leave);
  }

  async *messages(): AsyncGenerator<Message> {
    for (;;) {
      const message = this.#unread.shift();
      if (message) yield message;
      else if (this.stream.isOpen) await this.change();
      else if (this.#error) throw this.#error;
      else return;
    }
  }

  /** Resolves at the next frame, or at the end. */
  change(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }
}

export class SocketOrConnect<Message> {
  #reader: Reader<Message> | undefined;

  constructor(private readonly route: Route<Message>) {}

  /** The stream on the socket, while there is one. */
  get stream(): SocketStream | undefined {
    return this.#reader?.stream.isOpen ? this.#reader.stream : undefined;
  }

  /** One stream, to be read inside `follow`. */
  async *messages(signal: AbortSignal): AsyncGenerator<Message> {
    this.#reader = blockedTries ? undefined : await this.#open(signal, FIRST_TRY_MS);
    if (!this.#reader) yield* this.#messagesOnConnect(signal);
    if (this.#reader) yield* this.#reader.messages();
  }

  /** Gives nothing if the gateway has not answered within `patienceMs`. A refusal is an answer. */
  async #open(signal: AbortSignal, patienceMs: number) {
    const token = await this.route.token();
    signal.throwIfAborted();
    const opening = this.route.opening();
    let reader: Reader<Message>;
    try {
      reader = new Reader(this.route, token, opening, signal);
    } catch {
      return undefined;
    }
    const timer = setTimeout(reader.stream.giveUp, patienceMs);
    await reader.change();
    clearTimeout(timer);
    return reader.isAnswered ? reader : undefined;
  }

  /** Ends with the stream, or when the socket has taken over. */
  async *#messagesOnConnect(signal: AbortSignal): AsyncGenerator<Message> {
    signal.throwIfAborted();
    const call = new AbortController();
    signal.addEventListener("abort", () => call.abort(signal.reason));
    let isRegaining = false;
    try {
      for await (const message of this.route.onConnect(call.signal)) {
        if (this.#reader) return;
        yield message;
        if (!isRegaining) this.#regainSocket(signal).then(() => call.abort());
        isRegaining = true;
      }
    } catch (error) {
      if (!this.#reader) throw error;
    }
  }

  /** Tries ever more seldom, since what looked like a block may have been the end of an outage. */
  async #regainSocket(signal: AbortSignal): Promise<void> {
    for (;;) {
      const waiting = new AbortController();
      const wake = () => waiting.abort();
      regains.addEventListener("regain", wake, { signal: waiting.signal });
      signal.addEventListener("abort", wake, { signal: waiting.signal });
      const tries = blockedTries;
      if (!signal.aborted)
        await pause(Math.min(1000 * 4 ** tries, LONGEST_RETRY_MS), waiting.signal);
      wake();
      if (signal.aborted) return;
      const opened = await this.#open(signal, BACKGROUND_TRY_MS).catch(() => undefined);
      if (signal.aborted) return;
      blockedTries = opened?.stream.isOpen ? 0 : tries + 1;
      if (opened?.stream.isOpen && !this.route.isOutdated?.()) {
        this.#reader = opened;
        regains.dispatchEvent(new Event("regain"));
        return;
      }
      opened?.stream.close();
    }
  }
}
