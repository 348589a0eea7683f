import { ask } from "../api/retrying";
import { accounts, unaskedStandings } from "../api/services";
import { me } from "../api/session";
import { FACES, faceOf, Portrait } from "../cards/Portrait";
import { Problem } from "../parts/Problem";
import { useAction } from "../state/action";
import { useQuery } from "../state/query";
import { say } from "../words";

export function FaceChoice() {
  const id = me.value?.id ?? "";
  const action = useAction();
  const { last: profile, retry } = useQuery(
    (signal) => ask((options) => unaskedStandings.getProfile({}, options), { signal }),
    [id],
  );
  const choose = (face: number) =>
    action.run(() => ask((options) => accounts.setFace({ face }, options)).then(retry));
  return (
    <section class="way faces">
      <h2>{say("account.face")}</h2>
      <div class="row">
        {FACES.map((face) => (
          <button
            key={face}
            type="button"
            aria-label={say("account.faceNumber", { number: face })}
            aria-pressed={Boolean(profile) && face === faceOf(id, profile?.face ?? 0)}
            onClick={() => choose(face)}
          >
            <Portrait face={face} />
          </button>
        ))}
      </div>
      <Problem error={action.error} />
    </section>
  );
}
