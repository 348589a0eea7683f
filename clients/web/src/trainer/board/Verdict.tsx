import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { View } from "../../gen/bura/v1/game_pb";
import type { Table } from "../../gen/bura/v1/table_pb";
import { CountedPiles, HandVerdict } from "../../table/Results";

interface Props {
  isRight: boolean;
  title: string;
  children: ComponentChildren;
}

/** What came of an answer. On a phone it is under the board, so it brings itself into sight. */
export function Verdict({ isRight, title, children }: Props) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    box.current?.scrollIntoView({ block: "nearest" });
  }, []);
  return (
    <div ref={box} class={`verdict ${isRight ? "right" : "wrong"}`} role="alert">
      <b>{title}</b> {children}
    </div>
  );
}

export function HandOutcome({ table, view }: { table: Table; view: View }) {
  if (!view.handResult) return null;
  // With real cards, what went face down is never tapped in, so a total would fall short.
  const isAllSeen = view.piles.every((pile) => !pile.unseenCount);
  return (
    <div class="hand-outcome">
      <p class="line-result">
        <HandVerdict {...{ table, view }} />
      </p>
      {isAllSeen && <CountedPiles {...{ table, view }} />}
    </div>
  );
}
