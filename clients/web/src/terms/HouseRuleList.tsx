import type { Rules } from "../gen/bura/v1/game_pb";
import { say, sayRich } from "../words";
import { houseRulesIn } from "./differences";

/** What differs from the standard game, with a sentence each. */
export function HouseRuleList({ rules }: { rules: Rules | undefined }) {
  const inForce = houseRulesIn(rules);
  if (!inForce.length) return null;
  return (
    <ul class="house-rules" aria-label={say("house.title")}>
      {inForce.map(({ title, sentence, lang }) => (
        <li key={title} lang={lang}>
          <b>{title}.</b> {sentence}
        </li>
      ))}
    </ul>
  );
}

/** Beside the table: their names, which open to the sentences. */
export function HouseRulesPanel({ rules }: { rules: Rules | undefined }) {
  const titles = houseRulesIn(rules).map(({ title }) => title);
  if (!titles.length) return null;
  return (
    <details class="panel house-panel">
      <summary>{sayRich("house.inForce", { titles: <b>{titles.join(" · ")}</b> })}</summary>
      <HouseRuleList rules={rules} />
    </details>
  );
}
