import { create, toJsonString } from "@bufbuild/protobuf";
import { useLayoutEffect } from "preact/hooks";
import { newRequestId, openLobby } from "../api/services";
import { isNameless } from "../api/session";
import type { OpenTable } from "../gen/bura/v1/lobby_pb";
import { FindMatchRequestSchema } from "../gen/bura/v1/matchmaker_pb";
import { getReadyToSit } from "../parts/GuestName";
import { Name, ratingText } from "../parts/names";
import { Problem } from "../parts/Problem";
import type { Visit } from "../route";
import { useAction } from "../state/action";
import { useQuery } from "../state/query";
import { optionsText } from "../terms/terms-text";
import { say } from "../words";
import { streamedTables, wantsOpenTables } from "./account-stream";
import { ban } from "./host-news";
import { accept, isOwn } from "./invitations";

const POLL_MS = 3000;

async function sitDown({ code, options, players }: OpenTable, here: Visit): Promise<void> {
  await getReadyToSit();
  if (code) return accept(code, here);
  const { rules, clock, rated } = options ?? {};
  const opponentId = players[0]?.player?.accountId;
  const search = create(FindMatchRequestSchema, { rules, clock, rated, opponentId });
  here.go("seat", newRequestId(), toJsonString(FindMatchRequestSchema, search));
}

/** A visitor has no account yet, and so no stream: their list is fetched every few seconds. */
function useOpenTables(): OpenTable[] | undefined {
  useLayoutEffect(() => {
    wantsOpenTables.value = true;
    return () => {
      wantsOpenTables.value = false;
    };
  }, []);
  const polled = useQuery(
    async (signal) => (isNameless() ? openLobby.listOpenTables({}, { signal }) : undefined),
    [isNameless()],
    { refreshMs: POLL_MS },
  ).answer;
  return isNameless() ? polled?.tables : streamedTables.value;
}

export function OpenTables() {
  const action = useAction();
  const tables = useOpenTables()?.filter(({ players }) => !players.some(isOwn));
  return (
    <section class="way">
      <h2>{say("social.openTables")}</h2>
      <Problem error={action.error} />
      <ul class="list open-tables">
        {!tables?.length && (
          <li class="quiet">
            {ban.value
              ? say("refusals.ACCOUNT_BANNED")
              : tables
                ? say("social.noOpenTables")
                : say("pages.loading")}
          </li>
        )}
        {tables?.map((table) => (
          <li key={table.id}>
            <span class="pairing">
              <span class="people">
                {!table.players.length && say("social.ratedQueue")}
                {table.players.map(
                  ({ player, provisional }) =>
                    player && (
                      <span key={player.accountId}>
                        <Name of={player} /> <small>{ratingText(player.rating, provisional)}</small>
                      </span>
                    ),
                )}
              </span>
              <small>{optionsText(table.options)}</small>
            </span>
            <button
              type="button"
              class="primary"
              disabled={action.isBusy}
              onClick={() => action.run((here) => sitDown(table, here))}
            >
              {say("social.sitDown")}
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
