import { useState } from "preact/hooks";
import { say } from "../../words";

/** A page on plain HTTP has no clipboard, so there it shows the link to copy by hand. */
export function CopyLink({ to }: { to: string }) {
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
        aria-label={say("trainer.replay.copyLink")}
        value={address}
        onFocus={(event) => event.currentTarget.select()}
      />
    );
  }
  return (
    <button type="button" aria-live="polite" onClick={copy}>
      {outcome ? say("trainer.replay.copied") : say("trainer.replay.copyLink")}
    </button>
  );
}
