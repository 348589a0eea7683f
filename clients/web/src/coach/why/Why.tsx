import { CardText } from "../../cards/CardText";
import { type Comparison, Measure } from "../../gen/bura/v1/comparison_pb";
import { type Move, Verb, type View } from "../../gen/bura/v1/game_pb";
import { MoveText } from "../../table/MoveText";
import { say } from "../../words";
import { chancePair, measureName } from "../figures";
import { Causes } from "./Causes";
import { Ending } from "./Ending";
import "./why.css";

const ABOUT_THE_STAKE = [Verb.RAISE, Verb.ACCEPT, Verb.FOLD];

interface Props {
  comparison: Comparison;
  /** The one that the moves were open in. */
  view: View;
  /** Whether the page has already given its sentences and its chances. */
  isTold?: boolean;
}

/** Why this move and not that: the sentence, the two chances, each cause, and a proved ending. */
export function Why({ comparison, view, isTold }: Props) {
  return (
    <div class="why">
      {!isTold && (
        <>
          <p class="why-text">
            {comparison.text.split(/(.+?\. )/).map(
              (sentence) =>
                sentence && (
                  <span key={sentence}>
                    <CardText text={sentence} />
                  </span>
                ),
            )}
          </p>
          <Chances {...{ comparison, view }} />
        </>
      )}
      <Causes comparison={comparison} />
      {comparison.ending && <Ending {...{ comparison, view }} ending={comparison.ending} />}
    </div>
  );
}

function Chances({ comparison, view }: Props) {
  const { better, worse, betterChance, worseChance, gap, measure, tie } = comparison;
  const texts = chancePair(betterChance, worseChance, gap);
  const rows = [
    [better, betterChance],
    [worse, worseChance],
  ] as const;
  // Beside a raise, a card stands for any card: the choice is only whether to raise.
  const playsOn = (move?: Move) =>
    measure === Measure.MATCH && !ABOUT_THE_STAKE.includes(move?.verb ?? Verb.UNSPECIFIED);
  return (
    <div class="chances">
      <small>{measureName(measure)}</small>
      {rows.map(([move, chance], rank) => (
        <div key={move} class={rank && !tie ? "worse" : ""}>
          <p class="figure">
            <span>
              {playsOn(move) ? say("advice.why.noRaise") : <MoveText {...{ move, view }} />}
            </span>
            <b>{texts[rank]}</b>
          </p>
          <div class="gauge" style={{ "--share": `${chance * 100}%` }} />
        </div>
      ))}
    </div>
  );
}
