import { ask } from "../api/retrying";
import { standings } from "../api/services";
import { me } from "../api/session";
import { Variant } from "../gen/bura/v1/game_pb";
import { Board, type GetLeaderboardResponse } from "../gen/bura/v1/standings_pb";
import { Choice } from "../parts/controls";
import { Name, ratingText } from "../parts/names";
import { Paged } from "../parts/Paged";
import { preferences } from "../preferences";
import { link } from "../route";
import { useRemembered } from "../state/remembered";
import { say, sayEnum } from "../words";

export function LeadersPage() {
  const { variant } = preferences.value;
  const [board, setBoard] = useRemembered("board", Board.PEOPLE);
  const empty =
    board === Board.UNSPECIFIED ? say("pages.noLeaders") : say("social.noSettledRatings");
  return (
    <section class="sheet">
      <h1>
        {say("pages.titles.leaders")} · {sayEnum("game.variants", Variant, variant)}
      </h1>
      <Choice
        label={say("social.board")}
        options={[
          [Board.PEOPLE, say("social.boards.people")],
          [Board.BOTS, say("social.boards.bots")],
          [Board.UNSPECIFIED, say("social.boards.everyone")],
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
      <p class="quiet">{say("social.provisional")}</p>
    </section>
  );
}

function Leaders({ leaders, own, total }: GetLeaderboardResponse) {
  return (
    <>
      {Boolean(own?.rank) && <p>{say("pages.yourPlace", { rank: own?.rank ?? 0, total })}</p>}
      <table>
        <thead>
          <tr>
            <th>#</th>
            <th class="wide">{say("pages.player")}</th>
            <th>{say("pages.rating")}</th>
            <th>{say("pages.ratedPlayed")}</th>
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
      <p class="quiet">{say("pages.howRanked")}</p>
    </>
  );
}
