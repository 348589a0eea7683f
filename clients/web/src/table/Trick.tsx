import { CardBacks, CardFace } from "../cards/Card";
import { arranged, codeOf } from "../cards/cards";
import { Verb } from "../gen/bura/v1/game_pb";
import { say } from "../words";
import type { Frame } from "./frames";
import { verbName, verbTag } from "./move-words";
import { placeOf } from "./seating";

type Props = Pick<Frame, "view" | "trick" | "moment"> & { seats: number };

/** Each seat's cards lie in front of it. After a malyutka a seat may have laid twice. */
export function Trick({ view, trick, moment, seats }: Props) {
  const laid = Array.from({ length: seats }, (_, seat) => {
    const plays = trick?.plays.filter((play) => play.seat === seat) ?? [];
    const cards = arranged(plays.flatMap((play) => play.cards));
    const unseen = plays.reduce((sum, play) => sum + play.unseenCount, 0);
    return { seat, cards, unseen, verb: plays.at(-1)?.verb };
  });
  const widest = Math.max(1, ...laid.map(({ cards, unseen }) => cards.length + unseen));
  // The shorter word fits between two other plays.
  const tagOf = (verb: Verb) =>
    verb === Verb.MALYUTKA ? verbName(verb, view) : verbTag(verb, view);
  const taker = placeOf(trick?.winningSeat ?? 0, view, seats);
  return (
    <section
      class={`trick of-${seats} ${moment} to-${taker}`}
      style={{ "--widest": widest }}
      aria-label={say("table.trick")}
    >
      {laid.map(({ seat, cards, unseen, verb }) => {
        if (verb === undefined) return null;
        const isWinning = seat === trick?.winningSeat;
        return (
          <div
            key={seat}
            class={`laid ${placeOf(seat, view, seats)} ${isWinning ? "winning" : ""}`}
          >
            <CardBacks count={unseen} />
            {cards.map((card) => (
              <CardFace key={codeOf(card)} card={card} />
            ))}
            <span class="tag">
              {isWinning && moment !== "play" && verb !== Verb.BURA
                ? say("game.takes")
                : tagOf(verb)}
            </span>
          </div>
        );
      })}
    </section>
  );
}
