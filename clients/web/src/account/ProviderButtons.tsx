import { ask } from "../api/retrying";
import { openAccounts } from "../api/session";
import { useAction, useAnswer } from "../parts/hooks";
import { Problem } from "../parts/Problem";
import { words } from "../words";
import { leaveFor } from "./authorization";

export function ProviderButtons() {
  const w = words.value.providers;
  const action = useAction();
  const { answer } = useAnswer(
    (signal) => ask((options) => openAccounts.listProviders({}, options), { signal }),
    "",
  );
  if (!answer?.providers.length) return null;
  return (
    <section class="way providers">
      <h2>{w.title}</h2>
      <p class="quiet">{w.blurb}</p>
      <Problem error={action.error} />
      {answer.providers.map(({ id, name }) => (
        <button
          key={id}
          type="button"
          class="primary"
          disabled={action.isBusy}
          onClick={() => action.run(() => leaveFor(id))}
        >
          {w.continueWith(name)}
        </button>
      ))}
    </section>
  );
}
