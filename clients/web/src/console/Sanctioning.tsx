import { newRequestId } from "../api/services";
import { SanctionKind } from "../gen/bura/v1/notice_pb";
import { admin } from "./admin-api";
import { Act, type Deed, Pick } from "./parts";

const DAY = 86_400;
const REFUND_DAYS = 30;
const LENGTHS: [number, string][] = [
  [DAY, "1 day"],
  [3600, "1 hour"],
  [7 * DAY, "7 days"],
  [30 * DAY, "30 days"],
  [0, "Until it is lifted"],
];

interface Props {
  account: string;
  /** A report that any of the actions closes. */
  reportId?: string;
  /** A match that can be voided by itself. */
  tableId?: string;
  more?: Record<string, Deed | false>;
}

export function voiding(
  account: string,
  which: { tableIds: string[] } | { days: number },
  reportId?: string,
): Deed {
  return async (field) => {
    const done = await admin.voidMatches({ account, ...which, reportId, reason: field("reason") });
    return `Matches voided: ${done.tableIds.length}. Rating points given back: ${done.refundedPoints}.`;
  };
}

export function Sanctioning({ account, reportId, tableId, more }: Props) {
  const impose =
    (kind: SanctionKind, said: string, isTimed = true): Deed =>
    async (field) => {
      const seconds = isTimed ? Number(field("seconds")) : 0;
      const request = { account, kind, seconds, reportId, reason: field("reason") };
      const done = await admin.imposeSanction({ ...request, requestId: newRequestId() });
      return `${done.account?.name} ${said}.`;
    };
  const ban = impose(SanctionKind.BAN, "is banned");
  const refund = voiding(account, { days: REFUND_DAYS }, reportId);
  return (
    <Act
      why="Reason, which a sanctioned player is shown"
      deeds={{
        Warn: impose(SanctionKind.WARNING, "is warned", false),
        "Stop chat": impose(SanctionKind.CHAT_TIMEOUT, "cannot chat"),
        Rename: impose(SanctionKind.RENAME, "is their name now", false),
        "Exclude from rated": impose(SanctionKind.RATED_EXCLUSION, "is excluded from rated play"),
        Ban: ban,
        "Void this match": tableId ? voiding(account, { tableIds: [tableId] }, reportId) : false,
        [`Void ${REFUND_DAYS} days of wins`]: refund,
        "Ban and void": async (field) => `${await ban(field)} ${await refund(field)}`,
        ...more,
      }}
    >
      <Pick label="How long" name="seconds" options={LENGTHS} />
    </Act>
  );
}
