import { signal } from "@preact/signals";
import { me } from "../api/session";
import { words } from "../words";

// In memory only: a code that the browser kept would be open to whoever uses it next.
const shown = signal<{ accountId?: string; code: string }>({ code: "" });

export function showRecoveryCode(code: string): void {
  shown.value = { accountId: me.value?.id, code };
  scrollTo(0, 0);
}

export function RecoveryCode() {
  const w = words.value.recovery;
  const { accountId, code } = shown.value;
  if (!code || accountId !== me.value?.id) return null;
  return (
    <section class="way recovery" role="status">
      <h2>{w.code}</h2>
      <code>{code}</code>
      <p>{w.keepIt}</p>
      <button type="button" class="primary" onClick={() => showRecoveryCode("")}>
        {w.saved}
      </button>
    </section>
  );
}
