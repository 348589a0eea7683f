import { signal } from "@preact/signals";
import { me } from "../api/session";
import { say } from "../words";

// In memory only: a code that the browser kept would be open to whoever uses it next.
const shown = signal<{ accountId?: string; code: string }>({ code: "" });

export function showRecoveryCode(code: string): void {
  shown.value = { accountId: me.value?.id, code };
  scrollTo(0, 0);
}

export function RecoveryCode() {
  const { accountId, code } = shown.value;
  if (!code || accountId !== me.value?.id) return null;
  return (
    <section class="way recovery" role="status">
      <h2>{say("account.recovery.code")}</h2>
      <code>{code}</code>
      <p>{say("account.recovery.keepIt")}</p>
      <button type="button" class="primary" onClick={() => showRecoveryCode("")}>
        {say("account.recovery.saved")}
      </button>
    </section>
  );
}
