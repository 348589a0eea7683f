import { ask } from "../api/retrying";
import { standings } from "../api/services";
import { me } from "../api/session";
import type { GetLeaderboardResponse } from "../gen/bura/v1/standings_pb";
import { Name } from "../parts/names";
import { Paged } from "../parts/Paged";
import { preferences } from "../preferences";
import { link } from "../route";
import { words } from "../words";

export function LeadersPage() {
  const w = words.value;
  const { variant } = preferences.value;
  return (
    <section class="sheet">
      <h1>
        {w.pages.leaders} · {w.variants[variant]}
      </h1>
      <Paged
        key={variant}
        fetch={(pageToken, signal) =>
          ask((options) => standings.getLeaderboard({ variant, pageToken }, options), { signal })
        }
      >
        {(board) => (board.total ? <Board {...board} /> : <p class="quiet">{w.noLeaders}</p>)}
      </Paged>
    </section>
  );
}

function Board({ leaders, own, total }: GetLeaderboardResponse) {
  const w = words.value;
  return (
    <>
      {Boolean(own?.rank) && <p>{w.yourPlace(own?.rank ?? 0, total)}</p>}
      <table>
        <thead>
          <tr>
            <th>#</th>
            <th class="wide">{w.player}</th>
            <th>{w.rating}</th>
            <th>{w.ratedPlayed}</th>
          </tr>
        </thead>
        <tbody>
          {leaders.map(
            ({ account, standing }) =>
              account && (
                <tr key={account.id} class={account.id === me.value?.id ? "own" : ""}>
                  <td>{standing?.rank}</td>
                  <td class="wide">
                    <a href={link("history", account.id)}>
                      <Name of={account} />
                    </a>
                  </td>
                  <td>
                    {standing?.rating} <small>±{standing?.deviation}</small>
                  </td>
                  <td>{standing?.ratedPlayed}</td>
                </tr>
              ),
          )}
        </tbody>
      </table>
      <p class="quiet">{w.howRanked}</p>
    </>
  );
}
