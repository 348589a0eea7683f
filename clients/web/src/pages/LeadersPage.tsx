import { ask } from "../api/retrying";
import { standings } from "../api/services";
import { me } from "../api/session";
import { Board, type GetLeaderboardResponse } from "../gen/bura/v1/standings_pb";
import { Choice } from "../parts/controls";
import { useRemembered } from "../parts/hooks";
import { Name, ratingText } from "../parts/names";
import { Paged } from "../parts/Paged";
import { preferences } from "../preferences";
import { link } from "../route";
import { words } from "../words";

export function LeadersPage() {
  const w = words.value;
  const { variant } = preferences.value;
  const [board, setBoard] = useRemembered("board", Board.PEOPLE);
  const { people, bots, everyone } = w.social.boards;
  const empty = board === Board.UNSPECIFIED ? w.noLeaders : w.social.noSettledRatings;
  return (
    <section class="sheet">
      <h1>
        {w.pages.leaders} · {w.variants[variant]}
      </h1>
      <Choice
        label={w.social.board}
        options={[
          [Board.PEOPLE, people],
          [Board.BOTS, bots],
          [Board.UNSPECIFIED, everyone],
        ]}
        value={board}
        onChange={setBoard}
      />
      <Paged
        name={`${variant} ${board}`}
        fetch={(pageToken, signal) =>
          ask((options) => standings.getLeaderboard({ variant, board, pageToken }, options), {
            signal,
          })
        }
      >
        {(page) => (page.total ? <Leaders {...page} /> : <p class="quiet">{empty}</p>)}
      </Paged>
      <p class="quiet">{w.social.provisional}</p>
    </section>
  );
}

function Leaders({ leaders, own, total }: GetLeaderboardResponse) {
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
                    {ratingText(standing?.rating, standing?.provisional)}{" "}
                    <small>±{standing?.deviation}</small>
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
