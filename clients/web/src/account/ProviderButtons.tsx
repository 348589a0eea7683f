import type { Provider } from "../gen/bura/v1/account_pb";
import { Problem } from "../parts/Problem";
import { useAction } from "../state/action";
import { say } from "../words";
import { leaveFor } from "./authorization";

export function ProviderButtons({ providers }: { providers: Provider[] }) {
  const action = useAction();
  if (!providers.length) return null;
  return (
    <section class="way providers">
      <h2>{say("account.providers.title")}</h2>
      <p class="quiet">{say("account.providers.blurb")}</p>
      <Problem error={action.error} />
      {providers.map(({ id, name }) => (
        <button
          key={id}
          type="button"
          class="primary"
          disabled={action.isBusy}
          onClick={() => action.run(() => leaveFor(id))}
        >
          {say("account.providers.continueWith", { name })}
        </button>
      ))}
    </section>
  );
}
