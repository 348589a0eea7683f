import type { Suit } from "../gen/bura/v1/game_pb";
import { site } from "../site";
import { say } from "../words";
import { arranged, codeOf, type Face, isRed, RANK_LETTERS, spoken } from "./cards";
import { COURT_INK, COURTS } from "./courts";
import { PIP_SPOTS, RANK_STROKES, SUIT_PATHS } from "./shapes";

const UPSIDE_DOWN = "rotate(180 50 70)";

function Pip({ suit, x, y, size }: { suit: Suit; x: number; y: number; size: number }) {
  const transform = `translate(${x} ${y}) scale(${size} ${y > 70 ? -size : size})`;
  return <path d={SUIT_PATHS[suit]} transform={transform} />;
}

function Half({ rank, suit }: Face) {
  return (
    <>
      <g stroke={COURT_INK} stroke-width="0.8">
        {COURTS[rank as keyof typeof COURTS]}
      </g>
      <path
        d={RANK_STROKES[rank]}
        transform="translate(8.3 8.5) scale(1.05)"
        fill="none"
        stroke="currentColor"
        stroke-width="3"
      />
      <Pip suit={suit} x={14.5} y={41} size={0.85} />
    </>
  );
}

export function CardFace({ card }: { card: Face }) {
  const { rank, suit } = card;
  const pips = PIP_SPOTS[rank];
  return (
    <svg
      class={`card ${isRed(suit) ? "red" : "black"}`}
      viewBox="0 0 100 140"
      role="img"
      aria-label={spoken(card)}
      data-card={codeOf(card)}
    >
      <Half {...card} />
      <g transform={UPSIDE_DOWN}>
        <Half {...card} />
      </g>
      {pips?.map(([x, y]) => (
        <Pip key={`${x} ${y}`} suit={suit} x={x} y={y} size={0.8} />
      ))}
      {rank in COURTS && <path d="M23 70h54" stroke="#dfa936" stroke-width="3" />}
      {!pips && !(rank in COURTS) && <Pip suit={suit} x={50} y={70} size={2.4} />}
    </svg>
  );
}

/** The borjgali, Georgia's seven-winged sun. */
export function Sun() {
  return (
    <>
      {[0, 1, 2, 3, 4, 5, 6].map((wing) => (
        <path
          key={wing}
          d="M0 0C-9-7-7-21 7-22 0-18-1-9 5-3Z"
          transform={`rotate(${(wing * 360) / 7})`}
        />
      ))}
    </>
  );
}

export function CardBack() {
  if (site.cardBack)
    return (
      <svg class="card back" viewBox="0 0 100 140" aria-hidden="true">
        <image href={site.cardBack} width="100" height="140" />
      </svg>
    );
  return (
    <svg class="card back" viewBox="0 0 100 140" aria-hidden="true">
      <rect x="5" y="5" width="90" height="130" rx="5" fill="#7c1f2b" />
      <g fill="none" stroke="currentColor" stroke-width="1.2">
        <rect x="11" y="11" width="78" height="118" rx="2" />
        <circle cx="50" cy="70" r="28" />
        <path d="m26 26 8-8 8 8 8-8 8 8 8-8 8 8-8 8-8-8-8 8-8-8-8 8Zm0 88 8-8 8 8 8-8 8 8 8-8 8 8-8 8-8-8-8 8-8-8-8 8Z" />
      </g>
      <g transform="translate(50 70)">
        <Sun />
      </g>
    </svg>
  );
}

export function CardBacks({ count }: { count: number }) {
  return <>{Array.from({ length: count }, CardBack)}</>;
}

export function SuitMark({ suit }: { suit: Suit }) {
  return (
    <svg class={`suit ${isRed(suit) ? "red" : "black"}`} viewBox="-11 -11 22 22" aria-hidden="true">
      <path d={SUIT_PATHS[suit]} />
    </svg>
  );
}

/** Cards within a line of text. */
export function Chips({ cards, unseen = 0 }: { cards: readonly Face[]; unseen?: number }) {
  return (
    <span class="chips">
      {arranged(cards).map((card) => (
        <span
          key={codeOf(card)}
          class={`chip ${isRed(card.suit) ? "red" : "black"}`}
          role="img"
          aria-label={spoken(card)}
        >
          {RANK_LETTERS[card.rank]}
          <SuitMark suit={card.suit} />
        </span>
      ))}
      {unseen > 0 && <span>{say("game.faceDown", { count: unseen })}</span>}
    </span>
  );
}
