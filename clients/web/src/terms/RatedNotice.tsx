import { preferences } from "../preferences";
import { say } from "../words";
import { catalogue } from "./catalogue";
import { cannotBeRated, chosenRules } from "./chosen-terms";

function anyOf(targets: number[]): string {
  const first = targets.slice(0, -1).join(", ");
  return say("house.eitherTarget", { first, second: String(targets.at(-1)) });
}

/** It only warns. What to give up, the rating or the rules, is for the player to say. */
export function RatedNotice() {
  const { rated, target } = preferences.value;
  const targets = catalogue.value?.ratedTargets ?? [];
  const full = Math.max(...targets);
  const isAtOdds = rated && targets.length > 0 && cannotBeRated(chosenRules());
  const isShort = rated && !isAtOdds && target < full;
  return (
    <p class={isAtOdds ? "problem" : isShort ? "quiet" : "unseen"} role="status">
      {isAtOdds && say("house.notRated", { targets: anyOf(targets) })}
      {isShort && say("house.countsLess", { target, full })}
    </p>
  );
}
