import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAdvice } from "../../coach/advice";
import { CoachAway } from "../../coach/CoachAway";
import { useComparison } from "../../coach/why/use-comparison";
import { Label } from "../../gen/bura/v1/coach_pb";
import type { Move, View } from "../../gen/bura/v1/game_pb";
import { useKeys } from "../../input/keys";
import { Problem } from "../../parts/Problem";
import { useAction } from "../../state/action";
import { MoveText } from "../../table/MoveText";
import { isSameMove } from "../../table/picking";
import { takeBack } from "../../table/TakeBack";
import { say, sayRich } from "../../words";
import { FaultText } from "../review/Faults";
import { type Fault, faultsOf } from "../review/verdicts";
import type { TutorProps } from "./Tutor";

/** Asks the coach only once a move is made, and speaks only if it was a mistake or worse. */
export function AfterMistake({ live, table, madeBefore }: TutorProps) {
  const action = useAction();
  const [dismissed, setDismissed] = useState(madeBefore);
  const made = live.made.value === dismissed ? undefined : live.made.value;
  const hadChoice = made && made.view.legalMoves.length > 1;
  const { answer, isAway, percentReady } = useAdvice(hadChoice ? made.view : undefined, 0);
  const played = made && answer?.moves.find(({ move }) => isSameMove(move, made.move));
  const isSpeaking = played !== undefined && played.label >= Label.MISTAKE;
  const isAlone = table.players.filter((player) => !player.computer).length === 1;
  const playOn = () => setDismissed(made);

  const isHolding = isSpeaking && isAlone && !table.clock;
  const box = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    box.current?.scrollIntoView({ block: "nearest" });
    return isHolding ? live.framePlayer.hold() : undefined;
  }, [isSpeaking]);
  useKeys(isSpeaking ? { Enter: playOn, Escape: playOn } : {});

  // Its silence would otherwise pass for approval.
  if (isAway)
    return (
      <p class="tutor quiet">
        <CoachAway percentReady={percentReady} />
      </p>
    );
  if (!made || !isSpeaking) return null;
  return (
    <section
      ref={box}
      class={`tutor ${isHolding ? "holding" : ""}`}
      role="alert"
      aria-label={say("advice.coach")}
    >
      <p>{sayRich("advice.playedMove", { move: <MoveText {...made} /> })}</p>
      {faultsOf(played).map((fault) => (
        <Explained key={fault.of} fault={fault} view={made.view} move={made.move} />
      ))}
      <Problem error={action.error} />
      <div class="row filling answers">
        {isAlone && (
          <button
            type="button"
            class="primary"
            disabled={action.isBusy}
            onClick={() => action.run((here) => takeBack(live, here, made.view.position))}
          >
            {say("advice.takeBack")}
          </button>
        )}
        <button type="button" onClick={playOn}>
          {say("table.playOn")}
        </button>
      </div>
      {isAlone && !table.practice && !live.latest.value?.view.matchResult && (
        <small>{say("advice.takeBackWarning")}</small>
      )}
    </section>
  );
}

/** The verdict comes with the advice. Its reason stands in until the comparison has come. */
function Explained(props: { fault: Fault; view: View; move: Move }) {
  const { answer } = useComparison(props.view, props.move, props.fault.verdict.best);
  return <FaultText {...props} comparison={answer} />;
}
