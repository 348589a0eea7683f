import { useSignal } from "@preact/signals";
import { useState } from "preact/hooks";
import type { Face } from "../../cards/cards";
import type { NextHand } from "../../gen/bura/v1/coach_pb";
import { Awaiting } from "../../parts/Problem";
import { useAction } from "../../state/action";
import { useQuery } from "../../state/query";
import { useFixedTerms } from "../../terms/fixed-terms";
import { say } from "../../words";
import { CurrentPosition } from "./CurrentPosition";
import { newDeal } from "./deck";
import {
  knownPosition,
  loadNotebook,
  NEW_MATCH,
  type Note,
  type Notebook,
  pickedBefore,
  positionOf,
  type Standing,
  saveNotebook,
} from "./notes";
import { Refused } from "./Refused";
import { Setup } from "./Setup";

export function RealCardsPage() {
  const [notebook, setNotebook] = useState(loadNotebook);
  const { notes, standing, cleared } = notebook;
  const picks = useSignal<Face[]>([]);
  const action = useAction();
  const [first, note] = [notes[0], notes.at(-1)];
  const dealt = useQuery(async (signal) => first && newDeal(first.rules, signal), [first]);
  const current = useQuery(async (signal) => note && positionOf(note, signal), [note]);
  const deck = dealt.answer?.deck;
  const position = note && knownPosition(note);
  const view = position?.view;
  useFixedTerms(first);

  function write(changes: Partial<Notebook>, picked: Face[] = []) {
    picks.value = picked;
    setNotebook({ ...notebook, ...changes });
    saveNotebook({ ...notebook, ...changes });
  }
  /** An entry is kept only once the server has found it possible. */
  const add = (entry: Note) =>
    action.run(async () => {
      await positionOf(entry);
      write({ notes: [...notes, entry], standing: notes[0] ?? entry, cleared: [] });
    });
  /** One tap: a picked card, or else the tap that made the last entry. */
  const undo = () =>
    action.run(async () => {
      if (picks.value.length) picks.value = picks.value.slice(0, -1);
      else if (note)
        write({ notes: notes.slice(0, -1), standing: first }, pickedBefore(note, notes.at(-2)));
      else write({ notes: cleared, standing: cleared[0], cleared: [] });
    });
  const begin = (next: Standing) =>
    action.run(async () => write({ notes: [], standing: next, cleared: notes }));
  const goOn = (next: NextHand) => begin(next.matchOver ? NEW_MATCH : next);
  const sequels = position?.nextHands ?? [];

  const tools = (
    <>
      <Refused error={action.error} />
      {sequels.length > 1 && (
        <div class="row filling">
          {sequels.map((next) => (
            <button key={next.winningSide} type="button" class="primary" onClick={() => goOn(next)}>
              {next.winningSide ? say("trainer.realCards.theyWon") : say("trainer.realCards.weWon")}
            </button>
          ))}
        </div>
      )}
      <div class="row spread">
        {(note || cleared.length > 0) && (
          <button type="button" onClick={undo}>
            {say("trainer.realCards.undo")}
          </button>
        )}
        {first && sequels.length < 2 && (
          <button
            type="button"
            class={sequels[0] ? "primary" : ""}
            onClick={() => (sequels[0] ? goOn(sequels[0]) : begin(first))}
          >
            {say("trainer.realCards.newHand")}
          </button>
        )}
      </div>
    </>
  );
  return (
    <section class="sheet narrow real-cards">
      <h1 class={note ? "unseen" : ""}>{say("trainer.realCards.title")}</h1>
      {note && deck && position && view ? (
        <CurrentPosition key={note} {...{ note, deck, view, position, picks }} onNote={add}>
          {tools}
        </CurrentPosition>
      ) : (
        <>
          {note ? (
            <Awaiting error={current.error ?? dealt.error} />
          ) : (
            <Setup standing={standing} onChange={(standing) => write({ standing })} onDeal={add} />
          )}
          {tools}
        </>
      )}
    </section>
  );
}
