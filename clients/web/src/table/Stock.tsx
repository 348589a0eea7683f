import { CardBacks, CardFace, SuitMark } from "../cards/Card";
import { Suit, type View } from "../gen/bura/v1/game_pb";
import { say, sayEnum } from "../words";

export function Stock({ view: { trumpCard, stockSize } }: { view: View }) {
  if (!trumpCard) return null;
  return (
    <section class="stock" aria-label={say("table.stock")}>
      <div class={`deck ${stockSize ? "" : "spent"}`}>
        {stockSize ? <CardFace card={trumpCard} /> : <SuitMark suit={trumpCard.suit} />}
        <CardBacks count={Math.min(4, Math.ceil(Math.max(0, stockSize - 1) / 4))} />
        {stockSize > 0 && (
          <b role="img" aria-label={say("game.cardCount", { count: stockSize })}>
            {stockSize}
          </b>
        )}
      </div>
      <p>
        {say("table.trump")}{" "}
        <span class="chip" role="img" aria-label={sayEnum("game.suits", Suit, trumpCard.suit)}>
          <SuitMark suit={trumpCard.suit} />
        </span>
      </p>
    </section>
  );
}
