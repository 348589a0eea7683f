import { useState } from "preact/hooks";
import { ask } from "../api/retrying";
import { tables } from "../api/services";
import { Verb, type View } from "../gen/bura/v1/game_pb";
import { Choice, Switch } from "../parts/controls";
import { Problem } from "../parts/Problem";
import { prefer, preferences } from "../preferences";
import { useAction } from "../state/action";
import { say, sayEnum } from "../words";
import { VERB_KEYS } from "./verb-keys";

const KEY_HELP = [
  ["1–5", "pick"],
  ["← →", "moveAlong"],
  ["Enter", "play"],
  ["Esc", "putBack"],
  ["C", "coach"],
  ["Z", "takeBack"],
] as const;

function PaceChoice() {
  return (
    <Choice
      label={say("table.pace")}
      isLabelShown
      options={(["relaxed", "normal", "quick"] as const).map((pace) => [
        pace,
        say(`table.paces.${pace}`),
      ])}
      value={preferences.value.pace}
      onChange={(pace) => prefer({ pace })}
    />
  );
}

export function TableMenu({ tableId, view }: { tableId: string; view: View }) {
  const action = useAction();
  const [isAsking, setIsAsking] = useState(false);
  const resign = () =>
    action.run(async () => {
      await ask((options) => tables.resign({ tableId }, options));
      scrollTo(0, 0); // On a phone the result is a screen above this button.
    });
  const help = KEY_HELP.map(([key, use]) => [key, say(`table.keyHelp.${use}`)]);
  const keys = Object.entries(VERB_KEYS).map(([verb, key]) => [
    key,
    sayEnum("game.verbs", Verb, Number(verb)),
  ]);
  return (
    <section class="panel table-menu">
      <details>
        <summary>{say("table.settingsAndKeys")}</summary>
        <PaceChoice />
        <Switch name="sound" label={say("table.sound")} />
        <Switch name="guardsPresses" label={say("table.guardsPresses")} />
        <dl class="keys">
          {[...help, ...keys].map(([key, meaning]) => (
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
              {say("table.reallyResign")}
            </button>
          )}
          <button type="button" onClick={() => setIsAsking(!isAsking)}>
            {isAsking ? say("table.playOn") : say("table.resign")}
          </button>
        </div>
      )}
      <Problem error={action.error} />
    </section>
  );
}
