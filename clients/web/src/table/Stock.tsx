import { CardBacks, CardFace, SuitMark } from "../cards/Card";
import type { View } from "../gen/bura/v1/game_pb";
import { words } from "../words";

export function Stock({ view: { trumpCard, stockSize } }: { view: View }) {
  const w = words.value;
  if (!trumpCard) return null;
  return (
    <section class="stock" aria-label={w.stock}>
      <div class={`deck ${stockSize ? "" : "spent"}`}>
        {stockSize ? <CardFace card={trumpCard} /> : <SuitMark suit={trumpCard.suit} />}
        <CardBacks count={Math.min(4, Math.ceil(Math.max(0, stockSize - 1) / 4))} />
        {stockSize > 0 && (
          <b role="img" aria-label={w.cardCount(stockSize)}>
            {stockSize}
          </b>
        )}
      </div>
      <p>
        {w.trump}{" "}
        <span class="chip" role="img" aria-label={w.suits[trumpCard.suit]}>
          <SuitMark suit={trumpCard.suit} />
        </span>
      </p>
    </section>
  );
}
