import { useState } from "preact/hooks";
import { useAction, useAnswer } from "../../parts/hooks";
import { Awaiting } from "../../parts/Problem";
import { say } from "../../words";
import { useFixedTerms } from "../fixed-terms";
import { CurrentPosition } from "./CurrentPosition";
import { newDeal } from "./deck";
import { knownPosition, loadNotes, type Note, positionOf, saveNotes } from "./notes";
import { Refused } from "./Refused";
import { type MatchScore, Setup } from "./Setup";

const NEW_MATCH: MatchScore = { score: [0, 0], crawfordPlayed: false };

export function RealCardsPage() {
  const [notes, setNotes] = useState(loadNotes);
  const [standing, setStanding] = useState(NEW_MATCH);
  /** What New hand has cleared, until the next one begins. */
  const [cleared, setCleared] = useState<Note[]>([]);
  const action = useAction();
  const [first, note] = [notes[0], notes.at(-1)];
  const dealt = useAnswer(async (signal) => first && newDeal(first.rules, signal), first);
  const current = useAnswer(async (signal) => note && positionOf(note, signal), note);
  const deck = dealt.answer?.deck;
  const position = note && knownPosition(note);
  const view = position?.view;
  useFixedTerms(first?.rules);

  /** An entry is kept only once the server has found it possible. */
  const keep = (next: Note[], entry?: Note) =>
    action.run(async () => {
      if (entry) await positionOf(entry);
      const all = entry ? [...next, entry] : next;
      setNotes(all);
      saveNotes(all);
      setCleared(all.length ? [] : notes);
    });
  function newHand() {
    const crawfordPlayed = Boolean(view?.crawfordPlayed || (view?.crawfordHand && view.handResult));
    setStanding(view && !view.matchResult ? { score: view.score, crawfordPlayed } : NEW_MATCH);
    keep([]);
  }

  const tools = (
    <>
      <Refused error={action.error} />
      <div class="row spread">
        {(note || cleared.length > 0) && (
          <button type="button" onClick={() => keep(note ? notes.slice(0, -1) : cleared)}>
            {say("trainer.realCards.undo")}
          </button>
        )}
        {note && (
          <button
            type="button"
            class={view?.seatsToAct.length === 0 ? "primary" : ""}
            onClick={newHand}
          >
            {say("trainer.realCards.newHand")}
          </button>
        )}
      </div>
    </>
  );
  const add = (entry: Note) => keep(notes, entry);
  return (
    <section class="sheet narrow real-cards">
      <h1 class={note ? "unseen" : ""}>{say("trainer.realCards.title")}</h1>
      {note && deck && position && view ? (
        <CurrentPosition key={note} {...{ note, deck, view, position }} onNote={add}>
          {tools}
        </CurrentPosition>
      ) : (
        <>
          {note ? (
            <Awaiting error={current.error ?? dealt.error} />
          ) : (
            <Setup standing={standing} onDeal={add} />
          )}
          {tools}
        </>
      )}
    </section>
  );
}
