import { ask } from "../api/retrying";
import { standings, unaskedStandings } from "../api/services";
import { me } from "../api/session";
import { Problem } from "../parts/Problem";
import { link } from "../route";
import { useAction } from "../state/action";
import { useQuery } from "../state/query";
import { say } from "../words";
import { dayText } from "../words/formats";

/** The links that the player has shared, to withdraw. */
export function Shares() {
  const action = useAction();
  const { last, retry } = useQuery(
    (signal) => ask((options) => unaskedStandings.listShares({}, options), { signal }),
    [me.value?.id],
  );
  const withdraw = (code: string) =>
    action.run(() => ask((options) => standings.withdrawShare({ code }, options)).then(retry));
  if (!last?.shares.length) return null;
  return (
    <section class="way">
      <h2>{say("account.shares")}</h2>
      <ul class="list">
        {last.shares.map(({ code, hand, createdAt }) => (
          <li key={code} class="row spread">
            <a href={link("shared", code)}>
              {hand ? say("account.sharedPosition") : say("account.sharedMatch")} ·{" "}
              {dayText(new Date(Number(createdAt?.seconds ?? 0) * 1000))}
            </a>
            <button type="button" onClick={() => withdraw(code)}>
              {say("account.withdrawShare")}
            </button>
          </li>
        ))}
      </ul>
      <Problem error={action.error} />
    </section>
  );
}
