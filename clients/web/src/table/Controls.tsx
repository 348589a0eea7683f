import { create } from "@bufbuild/protobuf";
import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { arranged, type Face } from "../cards/cards";
import { type Move, MoveSchema, Verb, type View } from "../gen/bura/v1/game_pb";
import { say } from "../words";
import { Hand } from "./Hand";
import { focusCard, useKeys, VERB_KEYS } from "./keys";
import { callName, verbName } from "./move-words";
import { moveWith, pickedOf, toggled } from "./picking";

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
  view: View;
  legal: Move[];
  picks: Signal<Face[]>;
  best?: Move;
  /** Lets a learner try what the rules forbid, so as to be told why. */
  allowsAnyCards?: boolean;
  onPlay(move: Move): void;
  /** What Enter does in place of playing. */
  onGoOn?(): void;
  /** More buttons. */
  children?: ComponentChildren;
}

/** The player's cards and buttons. Cards may be picked ahead of the turn. */
export function Controls(props: Props) {
  const { view, legal, picks, best, allowsAnyCards, onPlay, onGoOn, children } = props;
  const cards = arranged(view.cards, view.trumpCard?.suit);
  const picked = pickedOf(cards, picks.value, legal);
  const isLegal = (verb: Verb) => legal.some((move) => move.verb === verb);
  const verbs = BUTTON_ORDER.filter(
    (verb) => isLegal(verb) || (allowsAnyCards && verb === Verb.BEAT && isLegal(Verb.THROW)),
  );
  const nextStake = (view.calls.at(-1)?.stake ?? 1) + 1;

  function toggle(card: Face) {
    picks.value = toggled(picked, card, allowsAnyCards ? [] : legal);
  }
  function moveOf(...choices: Verb[]): Move | undefined {
    const allowed = choices.map((verb) => moveWith(verb, picked, legal)).find(Boolean);
    const verb = choices.find((each) => verbs.includes(each));
    if (allowed || !allowsAnyCards || !verb || !picked.length) return allowed;
    return create(MoveSchema, { verb, cards: picked });
  }
  function play(...choices: Verb[]) {
    const move = moveOf(...choices);
    if (move) onPlay(move);
  }

  useKeys({
    ...Object.fromEntries(cards.map((card, index) => [index + 1, () => toggle(card)])),
    ...Object.fromEntries(verbs.map((verb) => [VERB_KEYS[verb], () => play(verb)])),
    Enter: onGoOn ?? (() => play(Verb.LEAD, Verb.BEAT, Verb.THROW)),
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
        advised={best?.cards ?? []}
        trump={view.trumpCard?.suit}
        onToggle={toggle}
      />
      <section class="actions" aria-label={say("table.yourMoves")}>
        {verbs.map((verb) => (
          <button
            key={verb}
            type="button"
            class={`${toneOf(verb)} ${verb === best?.verb ? "advised" : ""}`}
            disabled={!moveOf(verb)}
            aria-keyshortcuts={VERB_KEYS[verb]}
            onClick={() => play(verb)}
          >
            {verb === Verb.RAISE ? `${callName(nextStake)} ×${nextStake}` : verbName(verb, view)}
          </button>
        ))}
        {children}
      </section>
    </>
  );
}
