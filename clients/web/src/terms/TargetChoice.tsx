import { Choice } from "../parts/controls";
import { prefer, preferences } from "../preferences";
import { say } from "../words";
import { catalogue } from "./catalogue";

const USUAL_TARGETS = [3, 5, 7, 11];

/** The usual targets are one press away, and the rest are in a list. */
export function TargetChoice() {
  const { target } = preferences.value;
  const { minTarget = target, maxTarget = target } = catalogue.value ?? {};
  const all = Array.from({ length: maxTarget - minTarget + 1 }, (_, index) => minTarget + index);
  const others = all.filter((each) => !USUAL_TARGETS.includes(each));
  const isOther = others.includes(target);
  return (
    <Choice
      label={say("game.target")}
      caption={say("game.playTo")}
      options={USUAL_TARGETS.map((each) => [each, String(each)])}
      value={target}
      onChange={(chosen) => prefer({ target: chosen })}
    >
      <select
        class={isOther ? "chosen" : ""}
        aria-label={say("game.otherTarget")}
        disabled={!others.length}
        value={isOther ? String(target) : ""}
        onChange={(event) => prefer({ target: Number(event.currentTarget.value) })}
      >
        <option value="" disabled>
          …
        </option>
        {others.map((each) => (
          <option key={each} value={each}>
            {each}
          </option>
        ))}
      </select>
    </Choice>
  );
}
