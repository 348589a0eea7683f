import { refusalIn } from "../../api/refusals";
import { Chips } from "../../cards/Card";
import { facesOf } from "../../cards/cards";
import { Problem } from "../../parts/Problem";
import { isServerLanguage, sayIfAny } from "../../words";

/** Why an entry cannot be so, with the cards at fault. */
export function Refused({ error }: { error: unknown }) {
  const { fault = "", cards = "" } = refusalIn(error)?.metadata ?? {};
  // The server's own sentence says more: which cards, and at which move.
  const text = !isServerLanguage() && sayIfAny(`trainer.realCards.faults.${fault}`);
  if (!text) return <Problem error={error} />;
  return (
    <p class="problem" role="alert">
      {text} {cards && <Chips cards={facesOf(cards)} />}
    </p>
  );
}
