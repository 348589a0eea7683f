import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Awaiting, ErrorPage } from "../../parts/Problem";
import { link, route } from "../../route";
import { say } from "../../words";
import { useReview } from "../review/use-review";
import { replays } from "../services";
import { useCall } from "../use-call";
import { linkTo, type Place, placeIn } from "./place";
import { Replay } from "./Replay";

/** Safari refuses a page that changes its address at the pace of a held key. */
const ADDRESS_DELAY_MS = 150;

export function ReplayPage({ id, at }: { id: string; at: string }) {
  const [place, setPlace] = useState(() => placeIn(at));
  useLayoutEffect(() => setPlace(placeIn(at)), [route.value]);
  const { hand, seat, isOpen } = place;
  const source = { case: "tableId", value: id } as const;
  const { answer, last, error } = useCall(
    (_, options) => replays.getReplay({ source, hand, seat, openCards: isOpen }, options),
    [hand, seat, isOpen],
  );
  const review = useReview(last && id, last?.seat);

  // The position on show stays until the next hand has come.
  const shown = useRef<Place | undefined>(undefined);
  if (answer) {
    const moves = Math.min(place.moves, answer.positions.length - 1);
    shown.current = { ...place, moves, seat: answer.seat };
  }
  const address = shown.current && linkTo(id, shown.current);
  useEffect(() => {
    const isHere = () => location.hash.startsWith(link("replay", id));
    const update = () => address && isHere() && history.replaceState(null, "", address);
    const timer = setTimeout(update, ADDRESS_DELAY_MS);
    return () => clearTimeout(timer);
  }, [address]);

  if (last && shown.current) {
    return (
      <Replay
        {...{ id, review, error }}
        replay={last}
        place={shown.current}
        wanted={answer ? shown.current : place}
        onGo={setPlace}
      />
    );
  }
  if (!error) return <Awaiting />;
  return (
    <ErrorPage error={error}>
      {at && <a href={link("replay", id)}>{say("trainer.replay.first")}</a>}
    </ErrorPage>
  );
}
