import type { Signal } from "@preact/signals";
import { arranged, type Face, holds } from "../cards/cards";
import { type Move, Verb, type View } from "../gen/bura/v1/game_pb";
import { words } from "../words";
import { Hand } from "./Hand";
import { focusCard, useKeys, VERB_KEYS } from "./keys";
import type { LiveTable } from "./live-table";
import { moveWords } from "./move-words";
import { forcedCards, moveWith, toggled } from "./picking";

const BUTTON_ORDER = [
  Verb.BURA,
  Verb.LEAD,
  Verb.BEAT,
  Verb.THROW,
  Verb.MALYUTKA,
  Verb.ACCEPT,
  Verb.FOLD,
  Verb.DECLARE,
  Verb.RAISE,
];
const PROMINENT = [Verb.BURA, Verb.LEAD, Verb.BEAT, Verb.MALYUTKA, Verb.ACCEPT];

const toneOf = (verb: Verb) =>
  PROMINENT.includes(verb) ? "primary" : verb === Verb.RAISE ? "call" : "";

interface Props {
  live: LiveTable;
  view: View;
  picks: Signal<Face[]>;
  best: Move | undefined;
}

/** The player's cards and buttons. Cards may be picked ahead of the turn. */
export function Controls({ live, view, picks, best }: Props) {
  const w = words.value;
  const legal = live.legalMoves.value;
  const cards = arranged(view.cards, view.trumpCard?.suit);
  const picked = forcedCards(legal) ?? picks.value.filter((card) => holds(cards, card));
  const verbs = BUTTON_ORDER.filter((verb) => legal.some((move) => move.verb === verb));
  const nextStake = (view.calls.at(-1)?.stake ?? 1) + 1;

  function toggle(card: Face) {
    picks.value = toggled(picked, card, legal);
  }
  function play(...choices: Verb[]) {
    const move = choices.map((verb) => moveWith(verb, picked, legal)).find(Boolean);
    if (move) live.play(move);
  }

  useKeys({
    ...Object.fromEntries(cards.map((card, index) => [index + 1, () => toggle(card)])),
    ...Object.fromEntries(verbs.map((verb) => [VERB_KEYS[verb], () => play(verb)])),
    Enter: live.projector.isBehind.value
      ? live.projector.skip
      : () => play(Verb.LEAD, Verb.BEAT, Verb.THROW),
    Escape: () => {
      picks.value = [];
    },
    ArrowLeft: () => focusCard(-1),
    ArrowRight: () => focusCard(1),
  });

  return (
    <>
      <Hand
        key={view.handNumber}
        {...{ cards, picked }}
        advised={legal.length ? (best?.cards ?? []) : []}
        trump={view.trumpCard?.suit}
        onToggle={toggle}
      />
      <section class="actions" aria-label={w.yourMoves}>
        {verbs.map((verb) => (
          <button
            key={verb}
            type="button"
            class={`${toneOf(verb)} ${verb === best?.verb ? "advised" : ""}`}
            disabled={!moveWith(verb, picked, legal)}
            aria-keyshortcuts={VERB_KEYS[verb]}
            onClick={() => play(verb)}
          >
            {verb === Verb.RAISE
              ? `${w.calls[nextStake]} ×${nextStake}`
              : moveWords(view).verbs[verb]}
          </button>
        ))}
      </section>
    </>
  );
}
