/** One table, followed on one stream that is resumed for as long as the page is open. */

import { create } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { batch, computed, signal } from "@preact/signals";
import { reasonOf } from "../api/refusals";
import { ask, follow } from "../api/retrying";
import { newRequestId, randomBytes } from "../api/services";
import { TableConnection } from "../api/table-connection";
import type { Move, View } from "../gen/bura/v1/game_pb";
import {
  type ChatMessage,
  MakeMoveRequestSchema,
  type SeatPresence,
  type Subscription,
  SubscriptionSchema,
  type Table,
  type Update,
} from "../gen/bura/v1/table_pb";
import { preferences } from "../preferences";
import { noteFate, tellsOfLoss } from "../social/seats-held";
import { earlierLines } from "./earlier-lines";
import { FramePlayer } from "./frame-player";
import { type Frame, framesOf, stillFrame } from "./frames";
import { type Line, linesOfEvent, linesOfView } from "./history";
import { soundFor } from "./sound-for";

const MOST_MESSAGES = 200;
/** A restart is over sooner than this, and is not worth a word to the player. */
const QUIET_LOSS_MS = 2500;
const SLOW_MOVE_MS = 1000;

export class LiveTable {
  readonly info = signal<Table | undefined>(undefined);
  /** The newest view, which the screen may not have reached, and when it came. */
  readonly latest = signal<{ view: View; at: number } | undefined>(undefined);
  readonly presence = signal<SeatPresence[]>([]);
  /** When `presence` came. */
  presenceAt = 0;
  missesAllowed = 0;
  readonly chat = signal<(ChatMessage & { at: number })[]>([]);
  readonly history = signal<Line[]>([]);
  readonly isConnected = signal(false);
  /** Whether it has been without a connection for long enough to say so. */
  readonly isLost = signal(false);
  /** Set while a move is on its way. */
  readonly sending = signal<"now" | "slowly" | undefined>(undefined);
  /** The player's latest move that the table has taken, and the view that it was chosen from. */
  readonly made = signal<{ view: View; move: Move } | undefined>(undefined);
  readonly problem = signal<unknown>(undefined);
  readonly framePlayer = new FramePlayer((frame) => this.#shown(frame));

  /** The view that a move is on its way from. */
  readonly #movedFrom = signal<View | undefined>(undefined);
  readonly legalMoves = computed(() => {
    const view = this.framePlayer.frame.value?.view;
    const isCurrent = view === this.latest.value?.view && view !== this.#movedFrom.value;
    return view && isCurrent ? view.legalMoves : [];
  });

  readonly #clientSeed = randomBytes();
  readonly #connection = new TableConnection(() => this.#subscription());
  #life: AbortSignal | undefined;
  #lossTimer: ReturnType<typeof setTimeout> | undefined;
  #isCaughtUp = false;
  #listings = 0;

  constructor(
    readonly id: string,
    readonly isSpectator: boolean,
    private readonly linesBeforeFork: (table?: Table, signal?: AbortSignal) => Promise<Line[]>,
  ) {}

  get #isLeft(): boolean {
    return this.#life?.aborted ?? false;
  }

  async follow(life: AbortSignal): Promise<void> {
    this.#life = life;
    life.addEventListener("abort", () => this.framePlayer.stop());
    try {
      await follow(({ signal }) => this.#updates(signal), {
        signal: life,
        onMessage: (update) => batch(() => this.#take(update)),
        onLost: () => {
          this.isConnected.value = false;
          this.#lossTimer ??= setTimeout(() => {
            this.isLost.value = true;
          }, QUIET_LOSS_MS);
        },
      });
    } catch (error) {
      if (tellsOfLoss(error)) noteFate(this.id, "settled");
      throw error;
    } finally {
      this.#found();
    }
  }

  /** The same request id goes with every try, so the move is made at most once. */
  async play(move: Move): Promise<void> {
    const view = this.latest.value?.view;
    if (!view || !this.legalMoves.value.includes(move)) return;
    this.#movedFrom.value = view;
    this.problem.value = undefined;
    const request = create(MakeMoveRequestSchema, {
      tableId: this.id,
      requestId: newRequestId(),
      expectedPosition: view.position,
      move,
    });
    this.sending.value = "now";
    const slow = setTimeout(() => {
      this.sending.value &&= "slowly";
    }, SLOW_MOVE_MS);
    try {
      await ask((options) => this.#connection.makeMove(request, options), {
        signal: this.#life,
        patienceMs: Number.POSITIVE_INFINITY,
      });
      this.made.value = { view, move };
    } catch (error) {
      // If a partner answered first, or time ran out, the stream is about to say so.
      if (reasonOf(error) === "STALE_POSITION" || this.#isLeft) return;
      this.#movedFrom.value = undefined;
      this.problem.value = error;
    } finally {
      clearTimeout(slow);
      this.sending.value = undefined;
    }
  }

  #subscription(): Subscription {
    return create(SubscriptionSchema, {
      tableId: this.id,
      clientSeed: this.isSpectator ? undefined : this.#clientSeed,
      spectate: this.isSpectator,
      stayForChat: !this.isSpectator,
      resumeFrom: this.latest.value?.view.position,
      chatAfter: this.chat.value.at(-1)?.number,
    });
  }

  async *#updates(signal: AbortSignal): AsyncGenerator<Update> {
    yield* this.#connection.updates(signal);
    // A proxy that restarts may close a socket as if all were well.
    if (!this.latest.value?.view.matchResult) {
      throw new ConnectError("The stream ended before the match.", Code.Unavailable);
    }
  }

  #take(update: Update | undefined): void {
    this.#found();
    const kind = update?.kind;
    const at = performance.now();
    if (kind?.case === "snapshot" && kind.value.view) {
      this.info.value = kind.value.table;
      this.latest.value = { view: kind.value.view, at };
      this.#listFrom(kind.value.view);
      this.framePlayer.play([stillFrame(kind.value.view)]);
    } else if (kind?.case === "event" && kind.value.view) {
      const { view } = kind.value;
      const before = this.latest.value?.view ?? view;
      this.latest.value = { view, at };
      this.framePlayer.add(framesOf(kind.value, view, before).map((each) => this.#paced(each)));
    } else if (kind?.case === "presence") {
      this.presenceAt = at;
      this.missesAllowed = kind.value.missesAllowed;
      this.presence.value = kind.value.seats;
      this.#isCaughtUp = true;
    } else if (kind?.case === "chat") {
      const message = { ...kind.value, at: this.#isCaughtUp ? at : Number.NEGATIVE_INFINITY };
      this.chat.value = [...this.chat.value, message].slice(-MOST_MESSAGES);
    }
    const view = this.latest.value?.view;
    if (view?.seat !== undefined) noteFate(this.id, view.matchResult ? "settled" : "unfinished");
  }

  /** Lists what `view` tells at once, and then the rest if it can be had. */
  async #listFrom(view: View): Promise<void> {
    const listing = ++this.#listings;
    const told = linesOfView(view);
    this.history.value = told;
    const [forked, played] = await Promise.all([
      this.linesBeforeFork(this.info.value, this.#life).catch(() => []),
      earlierLines(this.id, view, this.#life).catch(() => []),
    ]);
    if (listing !== this.#listings) return;
    const since = this.history.value.slice(told.length);
    this.history.value = [...forked, ...(played.length ? played : told), ...since];
  }

  /** With no clock running, a hand's count stays until the player goes on. */
  #paced(frame: Frame): Frame {
    const mayWait =
      !this.isSpectator && !this.info.value?.clock && preferences.peek().pace !== "quick";
    const staysUntilRead = mayWait && frame.moment === "result" && !frame.view.matchResult;
    return staysUntilRead ? { ...frame, dwellMs: Number.POSITIVE_INFINITY } : frame;
  }

  #found(): void {
    clearTimeout(this.#lossTimer);
    this.#lossTimer = undefined;
    this.isConnected.value = true;
    this.isLost.value = false;
  }

  #shown(frame: Frame): void {
    soundFor(frame);
    if (!frame.cause) return;
    this.history.value = [...this.history.value, ...linesOfEvent(frame.cause)];
  }
}
