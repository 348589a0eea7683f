/** Asking the coach on the socket, where one stream serves view after view. */

import type { CallOptions, ConnectError } from "@connectrpc/connect";
import { errorFrom } from "../api/refusals";
import { coach } from "../api/services";
import { accessToken, me } from "../api/session";
import { isSocketWorking, lost, type Sent, SocketStream } from "../api/socket";
import type { Advice } from "../gen/bura/v1/coach_pb";
import type { View } from "../gen/bura/v1/game_pb";

const IDLE_MS = 120_000;

let lastId = 0;
let spare: AdviceStream | undefined;

/** One try, to be made inside `ask`. With no socket at hand it is an ordinary call. */
export async function advise(view: View, options: CallOptions): Promise<Advice | undefined> {
  const token = await accessToken();
  options.signal?.throwIfAborted();
  if (!isSocketWorking()) return (await coach.advise({ view }, options)).advice;
  const stream = spare?.isUsable ? spare : new AdviceStream(token);
  if (spare !== stream) spare?.close();
  spare = undefined;
  return stream.ask(view, options);
}

class AdviceStream {
  readonly #signIn = me.value?.refreshToken;
  #stream: SocketStream | undefined;
  #requestId = "";
  #settle: ((outcome: { advice?: Advice; error?: ConnectError }) => void) | undefined;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly token: string) {}

  get isUsable(): boolean {
    return Boolean(this.#stream?.isOpen) && this.#signIn === me.value?.refreshToken;
  }

  close = (): void => this.#stream?.close();

  ask(view: View, { signal, timeoutMs }: CallOptions): Promise<Advice | undefined> {
    clearTimeout(this.#idleTimer);
    this.#requestId = String(++lastId);
    return new Promise((resolve, reject) => {
      const timer = timeoutMs && setTimeout(() => this.#stream?.giveUp(), timeoutMs);
      const cancel = () => {
        this.#send({ case: "advice", value: {} });
        this.#settle?.({ error: lost() });
      };
      this.#settle = ({ advice, error }) => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", cancel);
        this.#settle = undefined;
        this.#becomeSpare();
        if (error) reject(error);
        else resolve(advice);
      };
      signal?.addEventListener("abort", cancel);
      this.#send({ case: "advice", value: { requestId: this.#requestId, view } });
    });
  }

  #becomeSpare(): void {
    spare?.close();
    spare = this;
    this.#idleTimer = setTimeout(this.close, IDLE_MS);
  }

  #send(request: Sent): void {
    if (this.#stream) {
      this.#stream.send(request);
      return;
    }
    this.#stream = new SocketStream(this.token, request, {
      onMessage: (frame) => {
        if (frame.case !== "advice" || frame.value.requestId !== this.#requestId) return;
        const { outcome } = frame.value;
        if (outcome.case === "refusal") this.#settle?.({ error: errorFrom(outcome.value) });
        else this.#settle?.({ advice: outcome.value });
      },
      onEnd: (error) => this.#settle?.({ error: error ?? lost() }),
    });
  }
}
