import { useEffect } from "preact/hooks";
import { ask } from "../api/retrying";
import { tables } from "../api/services";
import type { View } from "../gen/bura/v1/game_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { minutesText } from "../parts/durations";
import { isolated, seatName } from "../parts/names";
import { Problem } from "../parts/Problem";
import { sound } from "../sounds";
import { useAction } from "../state/action";
import { useNow } from "../state/now";
import { say } from "../words";
import type { LiveTable } from "./live-table";

/** A reload is over sooner than this, and is not worth a word. */
const QUIET_MS = 3000;

interface Props {
  live: LiveTable;
  table: Table;
  view: View;
}

/** Warns of the miss that would cost the player their seat, and counts down to a claim. */
export function Absence({ live, table, view }: Props) {
  const action = useAction();
  const seats = live.presence.value;
  const { seat: own, matchResult } = view;
  const isOwnDelay = own !== undefined && seats[own]?.claimInMs !== undefined;
  const late = isOwnDelay ? own : seats.findIndex((seat) => seat.claimInMs !== undefined);
  const since = useNow(500, late >= 0) - live.presenceAt;
  useEffect(() => {
    if (isOwnDelay) sound("call");
  }, [isOwnDelay]);
  if (own === undefined || matchResult || !live.isConnected.value) return null;

  if (live.missesAllowed && seats[own]?.misses === live.missesAllowed) {
    const partner = (own + 2) % 4;
    const hasPartner = table.players[partner]?.computer === false && !seats[partner]?.standIn;
    return (
      <p class="absence" role="alert">
        {hasPartner ? say("social.lastMissCostsSeat") : say("social.lastMissForfeits")}
      </p>
    );
  }
  const { claimInMs, connected } = seats[late] ?? {};
  if (claimInMs === undefined) return null;
  const left = claimInMs - Math.max(0, since);
  if (!connected && left > 0 && since < QUIET_MS) return null;
  const [name, time] = [isolated(seatName(table, late)), minutesText(left + 999)];
  const cause = connected ? say("table.isNotMoving", { name }) : say("social.hasGone", { name });
  if (late % 2 === own % 2) {
    return (
      <p class="absence">
        <b role="alert">{isOwnDelay ? say("table.makeYourMove") : cause}</b>
        <span role="timer">
          {left > 0 ? say("table.theyCanClaimIn", { time }) : say("table.theyCanClaim")}
        </span>
      </p>
    );
  }
  const claim = () => ask((options) => tables.claimWin({ tableId: table.id }, options));
  return (
    <div class="absence">
      <p role="status">{cause}</p>
      {left > 0 ? (
        <p role="timer">{say("social.claimIn", { time })}</p>
      ) : (
        <button type="button" class="primary" onClick={() => action.run(claim)}>
          {say("social.claim")}
        </button>
      )}
      <Problem error={action.error} />
    </div>
  );
}
