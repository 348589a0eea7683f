import { useState } from "preact/hooks";
import { trainerWords } from "../words";

/** A page on plain HTTP has no clipboard, so there it shows the link to copy by hand. */
export function CopyLink({ to }: { to: string }) {
  const t = trainerWords.value.replay;
  const [outcome, setOutcome] = useState<"copied" | "refused">();
  const address = new URL(to, location.href).href;
  async function copy() {
    try {
      await navigator.clipboard.writeText(address);
      setOutcome("copied");
    } catch {
      setOutcome("refused");
    }
  }
  if (outcome === "refused") {
    return (
      <input
        readOnly
        aria-label={t.copyLink}
        value={address}
        onFocus={(event) => event.currentTarget.select()}
      />
    );
  }
  return (
    <button type="button" aria-live="polite" onClick={copy}>
      {outcome ? t.copied : t.copyLink}
    </button>
  );
}
