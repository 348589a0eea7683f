import { useState } from "preact/hooks";
import { ask } from "../api/retrying";
import { tables } from "../api/services";
import type { View } from "../gen/bura/v1/game_pb";
import { Choice, Switch } from "../parts/controls";
import { useAction } from "../parts/hooks";
import { Problem } from "../parts/Problem";
import { prefer, preferences } from "../preferences";
import { words } from "../words";
import { VERB_KEYS } from "./keys";

export function PaceChoice() {
  const w = words.value;
  return (
    <Choice
      label={w.pace}
      isLabelShown
      options={(["relaxed", "normal", "quick"] as const).map((pace) => [pace, w.paces[pace]])}
      value={preferences.value.pace}
      onChange={(pace) => prefer({ pace })}
    />
  );
}

export function TableMenu({ tableId, view }: { tableId: string; view: View }) {
  const w = words.value;
  const action = useAction();
  const [isAsking, setIsAsking] = useState(false);
  const resign = () =>
    action.run(async () => {
      await ask((options) => tables.resign({ tableId }, options));
      scrollTo(0, 0); // On a phone the result is a screen above this button.
    });
  const keys = Object.entries(VERB_KEYS).map(([verb, key]) => [key, w.verbs[Number(verb)]]);
  return (
    <section class="panel table-menu">
      <details>
        <summary>{w.settingsAndKeys}</summary>
        <PaceChoice />
        <Switch name="sound" label={w.sound} />
        <dl class="keys">
          {[...w.keyHelp, ...keys].map(([key, meaning]) => (
            <div key={key}>
              <dt>
                <kbd>{key}</kbd>
              </dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
      </details>
      {view.seat !== undefined && !view.matchResult && (
        <div class="row">
          {isAsking && (
            <button type="button" class="danger" onClick={resign}>
              {w.reallyResign}
            </button>
          )}
          <button type="button" onClick={() => setIsAsking(!isAsking)}>
            {isAsking ? w.playOn : w.resign}
          </button>
        </div>
      )}
      <Problem error={action.error} />
    </section>
  );
}
