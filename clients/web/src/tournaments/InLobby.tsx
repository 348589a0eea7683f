import { link } from "../route";
import { account } from "../social/account-stream";
import { useQuery } from "../state/query";
import { say } from "../words";
import { listTournaments } from "./listing";
import { Rows } from "./Rows";
import { msOf } from "./time";

const POLL_MS = 10_000;
const PUBLIC_SHOWN = 3;

/** The player's own, and the next few public ones. */
async function fetchSoonest(hasAccount: boolean, signal: AbortSignal) {
  const [own, open] = await Promise.all([
    hasAccount ? listTournaments({ own: true }, signal) : { tournaments: [] },
    listTournaments({ pageSize: PUBLIC_SHOWN }, signal),
  ]);
  const byId = new Map([...open.tournaments, ...own.tournaments].map((each) => [each.id, each]));
  const tournaments = [...byId.values()].sort(
    (a, b) => msOf(a.options?.startsAt) - msOf(b.options?.startsAt),
  );
  return { tournaments, clock: open.clock };
}

export function InLobby() {
  const hasStream = account.value !== undefined;
  const soonest = useQuery((signal) => fetchSoonest(hasStream, signal), [hasStream], {
    refreshMs: POLL_MS,
  }).answer;
  return (
    <section class="way">
      <h2>{say("pages.titles.tournaments")}</h2>
      {soonest ? (
        <Rows {...soonest} none={say("tournaments.noneSoon")} />
      ) : (
        <p class="quiet">{say("tournaments.blurb")}</p>
      )}
      <a href={link("tournaments")}>{say("tournaments.seeAll")} →</a>
    </section>
  );
}
