import { preferences } from "../preferences";
import { words } from "../words";
import { cannotBeRated, chosenRules } from "./asking";
import { catalogue } from "./catalogue";

/** It only warns. What to give up, the rating or the rules, is for the player to say. */
export function RatedNotice() {
  const { house } = words.value;
  const targets = catalogue.value?.ratedTargets;
  const isAtOdds = targets && preferences.value.rated && cannotBeRated(chosenRules());
  return (
    <p class={isAtOdds ? "problem" : "unseen"} role="status">
      {isAtOdds && house.notRated(targets)}
    </p>
  );
}
