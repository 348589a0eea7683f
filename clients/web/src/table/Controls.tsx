import { create } from "@bufbuild/protobuf";
import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { arranged, type Face, holds } from "../cards/cards";
import { type Move, MoveSchema, Verb, type View } from "../gen/bura/v1/game_pb";
import { isMeantFor } from "../input/intent";
import { useKeys } from "../input/keys";
import { onScreenSince } from "../input/sightings";
import { say } from "../words";
import { isPileShort } from "./declaring";
import { focusCard, Hand } from "./Hand";
import { callName, verbName } from "./move-words";
import { LAYING, moveWith, pickedOf, toggled } from "./picking";
import { VERB_KEYS } from "./verb-keys";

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

function toneOf(verb: Verb, offered: Verb[]): string {
  const isOnlyWayOn = verb === Verb.THROW && !offered.some((each) => PROMINENT.includes(each));
  return isOnlyWayOn || PROMINENT.includes(verb) ? "primary" : verb === Verb.RAISE ? "call" : "";
}

interface Props {
  view: View;
  legal: Move[];
  picks: Signal<Face[]>;
  best?: Move;
  /** Lets a learner try what the rules forbid, so as to be told why. */
  allowsAnyCards?: boolean;
  /** Asks before a declaration that cannot win. */
  warnsOfShortPile?: boolean;
  onPlay(move: Move): void;
  /** What Enter does in place of playing. */
  onGoOn?(): void;
  /** More buttons. */
  children?: ComponentChildren;
}

/** The player's cards and buttons. Cards may be picked ahead of the turn. */
export function Controls(props: Props) {
  const { view, legal, picks, best, allowsAnyCards, onPlay, onGoOn, children } = props;
  const [askedAt, setAskedAt] = useState<View>();
  const isAsking = askedAt === view && legal.length > 0;
  // Going on means the same while an answer is played out on the table.
  const decision =
    onGoOn && !legal.length
      ? "go on"
      : `${view.position?.version} ${view.tricks.length} ${legal.length} ${isAsking} ${Boolean(onGoOn)}`;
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
    const isHopeless = move?.verb === Verb.DECLARE && props.warnsOfShortPile && isPileShort(view);
    if (isHopeless && !isAsking) setAskedAt(view);
    else if (move) onPlay(move);
  }
  /** A card that is dragged to the table is played, with those that are picked, if they make a move. */
  function drop(card: Face) {
    const laid = holds(picked, card) ? picked : toggled(picked, card, legal);
    const move = LAYING.map((verb) => moveWith(verb, laid, legal)).find(Boolean);
    const button = document.querySelector(".actions button");
    const isWhole = picked.every((each) => holds(laid, each));
    picks.value = laid;
    if (move && isWhole && !isAsking && button && isMeantFor(onScreenSince(button))) onPlay(move);
  }

  const moveKeys = {
    ...Object.fromEntries(verbs.map((verb) => [VERB_KEYS[verb], () => play(verb)])),
    Enter: onGoOn ?? (() => play(...LAYING)),
  };
  useKeys(isAsking ? { D: () => play(Verb.DECLARE) } : moveKeys, decision);
  const pickingKeys = {
    ...Object.fromEntries(cards.map((card, index) => [index + 1, () => toggle(card)])),
    Escape: () => {
      picks.value = [];
      setAskedAt(undefined);
    },
    ArrowLeft: () => focusCard(-1),
    ArrowRight: () => focusCard(1),
  };
  useKeys(pickingKeys, undefined, { isHarmless: true });

  return (
    <>
      <Hand
        key={view.handNumber}
        {...{ cards, picked }}
        advised={best?.cards ?? []}
        trump={view.trumpCard?.suit}
        onToggle={toggle}
        onDrop={drop}
      />
      <section class="actions" aria-label={say("table.yourMoves")} data-decision={decision}>
        {isAsking && (
          <>
            <p class="warning" role="alert">
              {say("table.pileIsShort")}
            </p>
            <button type="button" class="primary" onClick={() => setAskedAt(undefined)}>
              {say("table.playOn")}
            </button>
            <button type="button" aria-keyshortcuts="D" onClick={() => play(Verb.DECLARE)}>
              {say("table.declareAnyway")}
            </button>
          </>
        )}
        {!isAsking &&
          verbs.map((verb) => (
            <button
              key={verb}
              type="button"
              class={`${toneOf(verb, verbs)} ${verb === best?.verb ? "advised" : ""}`}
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
