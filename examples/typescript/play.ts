// Plays a match against the computer and prints its record: npm start [URL [grpc-web]]

import { setTimeout as sleep } from "node:timers/promises";
import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-web";
import { AccountService } from "./gen/bura/v1/account_pb";
import { Variant, type View } from "./gen/bura/v1/game_pb";
import { MatchmakerService } from "./gen/bura/v1/matchmaker_pb";
import { RefusalSchema } from "./gen/bura/v1/refusal_pb";
import { TableService } from "./gen/bura/v1/table_pb";

const [server = "http://localhost:8080", protocol] = process.argv.slice(2);
const createTransport = protocol === "grpc-web" ? createGrpcWebTransport : createConnectTransport;
const transport = createTransport({ baseUrl: `${server}/api` });
const accounts = createClient(AccountService, transport);
const matchmaker = createClient(MatchmakerService, transport);
const tables = createClient(TableService, transport);

let { credentials } = await accounts.signInAsGuest({ name: "Levan" });
const signed = () => ({ headers: { authorization: `Bearer ${credentials?.accessToken}` } });
const quick = () => ({ ...signed(), timeoutMs: 5000 });
const refusalIn = (error: unknown) => ConnectError.from(error).findDetails(RefusalSchema)[0];

/** Repeats `work` after a failure that will pass, up to 60 times. */
async function persist<Result>(work: () => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      const refusal = refusalIn(error);
      if (tries === 60) throw error;
      if (refusal?.reason === "TOKEN_EXPIRED" || refusal?.reason === "TOKEN_INVALID") {
        try {
          const refreshToken = credentials?.refreshToken;
          ({ credentials } = await accounts.refreshToken({ refreshToken }));
        } catch (failure) {
          const code = refusalIn(failure)?.code;
          if (code === Code.Unauthenticated || code === Code.PermissionDenied) throw failure;
          await sleep(2000); // While accounts are away, a table takes the old token.
        }
      } else if (!refusal || refusal.code === Code.Unavailable || refusal.retryDelayMs) {
        await sleep(refusal?.retryDelayMs || Math.min(100 * tries, 2000) * (0.5 + Math.random()));
      } else throw error;
    }
  }
}

const opening = {
  rules: { variant: Variant.FIVE_CARD, target: 7 },
  requestId: crypto.randomUUID(),
};
const { seating } = await persist(() => matchmaker.playComputer(opening, quick()));
const tableId = seating?.tableId;

async function move(view: View): Promise<void> {
  // Every try has the same request id, so the move is made at most once.
  const request = { tableId, requestId: crypto.randomUUID(), expectedPosition: view.position };
  try {
    await persist(() => tables.makeMove({ ...request, move: view.legalMoves[0] }, quick()));
  } catch (error) {
    if (refusalIn(error)?.reason !== "STALE_POSITION") throw error;
  }
}

let view: View | undefined;
await persist(async () => {
  const subscription = { tableId, resumeFrom: view?.position };
  for await (const { update } of tables.watchTable({ subscription }, signed())) {
    if (update?.kind.case !== "snapshot" && update?.kind.case !== "event") continue;
    view = update.kind.value.view;
    if (view?.handResult) console.error(`Hand ${view.handNumber}: ${view.score.join(" to ")}`);
    if (view?.legalMoves.length) await move(view);
  }
});

console.log((await persist(() => tables.getRecord({ tableId }, quick()))).recordJson);
