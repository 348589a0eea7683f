import { ask } from "../api/retrying";
import { tables } from "../api/services";
import type { View } from "../gen/bura/v1/game_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { minutesText } from "../parts/durations";
import { useAction, useNow } from "../parts/hooks";
import { isolated, seatName } from "../parts/names";
import { Problem } from "../parts/Problem";
import { say } from "../words";
import type { LiveTable } from "./live-table";

/** A reload is over sooner than this, and is not worth a word. */
const QUIET_MS = 3000;

interface Props {
  live: LiveTable;
  table: Table;
  view: View;
}

/** Warns of the miss that would cost the player their seat, and offers a claim against one gone. */
export function Absence({ live, table, view }: Props) {
  const action = useAction();
  const seats = live.presence.value;
  const { seat: own, matchResult } = view;
  const gone = seats.findIndex(
    (seat, n) => seat.claimInMs !== undefined && n % 2 !== (own ?? n) % 2,
  );
  const since = useNow(500, gone >= 0) - live.presenceAt;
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
  const left = (seats[gone]?.claimInMs ?? 0) - since;
  if (gone < 0 || (left > 0 && since < QUIET_MS)) return null;
  const claim = () => ask((options) => tables.claimWin({ tableId: table.id }, options));
  return (
    <div class="absence">
      <p role="status">{say("social.hasGone", { name: isolated(seatName(table, gone)) })}</p>
      {left > 0 ? (
        <p role="timer">{say("social.claimIn", { time: minutesText(left + 999) })}</p>
      ) : (
        <button type="button" class="primary" onClick={() => action.run(claim)}>
          {say("social.claim")}
        </button>
      )}
      <Problem error={action.error} />
    </div>
  );
}
