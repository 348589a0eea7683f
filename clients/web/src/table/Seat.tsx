import { ask } from "../api/retrying";
import { standings } from "../api/services";
import { CardBacks } from "../cards/Card";
import { faceOf, Portrait } from "../cards/Portrait";
import { AccountKind } from "../gen/bura/v1/account_pb";
import { Level, type View } from "../gen/bura/v1/game_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { kindText, ratingText, seatName } from "../parts/names";
import { useNow } from "../state/now";
import { useQuery } from "../state/query";
import { say, sayEnum } from "../words";
import type { Frame } from "./frames";
import type { LiveTable } from "./live-table";
import { exclamation, shoutedCall } from "./move-words";
import { inOwnLanguage } from "./phrases";
import { placeOf } from "./seating";

const BUBBLE_MS = 6000;
const HURRY_MS = 8000;

interface Props {
  live: LiveTable;
  table: Table;
  frame: Frame;
  seat: number;
}

/** Only the face and the rating's doubt are missing from the table, so it is drawn without waiting. */
function useProfile(accountId = "") {
  return useQuery(
    async (signal) =>
      accountId ? ask((o) => standings.getProfile({ accountId }, o), { signal }) : undefined,
    [accountId],
  );
}

function moodOf({ handResult, matchResult }: View, seat: number) {
  const winner = (matchResult ?? handResult)?.winningSide;
  return winner === undefined ? undefined : winner === seat % 2 ? "glad" : "sad";
}

export function Seat(props: Props) {
  const { live, table, frame, seat } = props;
  const { view } = frame;
  const player = table.players[seat];
  const presence = live.presence.value[seat];
  const held = view.handSizes[seat] ?? 0;
  const isAway = presence?.connected === false && !view.matchResult;
  const place = placeOf(seat, view, table.players.length);
  const isPartner = view.seat !== undefined && seat !== view.seat && seat % 2 === view.seat % 2;
  const kind = player?.computer
    ? sayEnum("game.levels", Level, table.computerLevel)
    : kindText(player);
  // A bot is always named as one, even to its partner.
  const role = isPartner && player?.kind !== AccountKind.BOT ? say("table.partner") : kind;
  const { answer: profile, error } = useProfile(player?.accountId);
  const standing = profile?.standings.find(({ variant }) => variant === table.rules?.variant);
  const isProvisional = standing?.provisional ?? false;
  const face = profile || error ? faceOf(player?.accountId ?? "", profile?.face ?? 0) : 0;
  const rating = table.rated && ratingText(player?.rating, isProvisional);
  const missed =
    !view.matchResult && presence?.misses && say("social.missed", { count: presence.misses });
  const trouble = presence?.standIn
    ? say("table.standIn")
    : [isAway && say("table.away"), missed].filter(Boolean).join(" · ");
  const usual = [role, rating].filter(Boolean).join(" · ");
  return (
    <div class={`seat ${place} ${view.seatsToAct.includes(seat) ? "to-act" : ""}`}>
      {seat !== view.seat && (
        <div class="held" role="img" aria-label={say("game.cardCount", { count: held })}>
          <CardBacks count={held} />
        </div>
      )}
      <div class="plate">
        <Portrait
          face={face}
          level={player?.computer ? table.computerLevel : undefined}
          mood={moodOf(view, seat)}
        />
        <div>
          <bdi>{seatName(table, seat)}</bdi>
          <small class={isAway || missed ? "away" : ""}>{trouble || usual}</small>
        </div>
        {table.clock && !player?.computer && <Clock {...props} />}
        <Bubble {...props} />
      </div>
    </div>
  );
}

/** Runs by the newest view, since the server does not wait for the screen. */
function Clock({ live, table, seat }: Props) {
  const { view, at = 0 } = live.latest.value ?? {};
  const isRunning = Boolean(view?.timeLeft && view.seatsToAct.includes(seat));
  const now = useNow(250, isRunning);
  if (!view?.timeLeft || !table.clock) return null;
  const turn = isRunning ? view.timeLeft.turnMs - (now - at) : table.clock.turnMs;
  const reserve = Math.max(0, (view.timeLeft.reserveMs[seat] ?? 0) + Math.min(0, turn));
  const seconds = (ms: number) => Math.ceil(Math.max(0, ms) / 1000);
  const isLow = isRunning && (turn <= 0 || turn + reserve < HURRY_MS);
  return (
    <span
      class={`clock ${isRunning ? "running" : ""} ${isLow ? "low" : ""}`}
      role="timer"
      aria-label={say("table.timeLeft", { turn: seconds(turn), reserve: seconds(reserve) })}
    >
      <b>{seconds(turn > 0 ? turn : reserve)}</b>
      {turn > 0 && <small>+{seconds(reserve)}</small>}
    </span>
  );
}

/** What the seat has just called or said. Screen readers get both from the lists. */
function Bubble({ live, frame: { view, move }, seat }: Props) {
  const said = live.chat.value.findLast((message) => message.seat === seat);
  const isFresh = said !== undefined && performance.now() - said.at < BUBBLE_MS;
  useNow(500, isFresh);
  const call = view.callUnanswered && !view.handResult ? view.calls.at(-1) : undefined;
  const exclaimed = move?.seat === seat && exclamation(move.verb, view);
  const shout = call?.seat === seat ? shoutedCall(call.stake) : exclaimed;
  if (!shout && !isFresh) return null;
  return (
    <p key={shout || said?.number} class={`bubble ${shout ? "shout" : ""}`} aria-hidden="true">
      <bdi>{shout || inOwnLanguage(said?.text ?? "")}</bdi>
    </p>
  );
}
