import { preferences } from "../preferences";
import { say } from "../words";
import { catalogue } from "./catalogue";
import { cannotBeRated, chosenRules } from "./chosen-terms";

function anyOf(targets: number[]): string {
  return targets
    .map(String)
    .reduce((first, second) => say("house.eitherTarget", { first, second }));
}

/** It only warns. What to give up, the rating or the rules, is for the player to say. */
export function RatedNotice() {
  const targets = catalogue.value?.ratedTargets;
  const isAtOdds = targets && preferences.value.rated && cannotBeRated(chosenRules());
  return (
    <p class={isAtOdds ? "problem" : "unseen"} role="status">
      {isAtOdds && say("house.notRated", { targets: anyOf(targets) })}
    </p>
  );
}
