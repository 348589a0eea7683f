import { me } from "../api/session";
import type { Refusal } from "../gen/bura/v1/refusal_pb";
import { isServerLanguage, say, sayIfAny } from "../words";
import { isolated, shownName } from "./names";
import { withTerms } from "./sanction-text";

/** For these the server's sentence says more than one text can: a limit, a name or the cause. */
const DETAILED_REASONS = new Set([
  "AUTHORIZATION_FAILED",
  "CANNOT_CLAIM",
  "CANNOT_TAKE_BACK",
  "COACH_FULL",
  "INVALID_NAME",
  "INVALID_TEXT",
  "INVITATION_CLOSED",
  "LESSON_NOT_FOUND",
  "MAINTENANCE",
  "MATCH_NOT_OVER",
  "NOT_ADMITTED",
  "NOT_THE_HOST",
  "NOT_YOUR_TABLE",
  "NOT_YOUR_TURN",
  "PLAYER_ABSENT",
  "PROVIDER_UNAVAILABLE",
  "PUZZLE_NOT_FOUND",
  "RATED_EXCLUSION",
  "RATED_MATCH",
  "REGISTRATION_NEEDED",
  "SEAT_TAKEN",
  "TABLE_NOT_FOUND",
  "TABLES_UNAVAILABLE",
  "TOURNAMENT_CLOSED",
  "TOURNAMENT_FULL",
  "TOO_MANY_ATTEMPTS",
  "TOO_MANY_CALLS",
  "TOO_MANY_CONTACTS",
  "TOO_MANY_DOWNLOADS",
  "TOO_MANY_INVITATIONS",
  "TOO_MANY_REPORTS",
  "TOO_MANY_SIGN_UPS",
  "TOO_MANY_STREAMS",
  "TOO_MANY_TABLES",
  "TOO_MANY_TOURNAMENTS",
]);

/** A reason with no text is one meant for programs, and is shown in the server's English. */
export function refusalText({ reason, message, metadata }: Refusal): string {
  if (reason === "SEATED_ELSEWHERE" && metadata.account_id) {
    return metadata.account_id === me.value?.id
      ? say("social.youArePlaying")
      : say("social.mustFinishMatch", { name: isolated(shownName(metadata.name)) });
  }
  if (reason === "COACH_STARTING")
    return say("advice.coachStarting", { percent: metadata.percent ?? "0" });
  const text = sayIfAny(`refusals.${reason}`);
  if (!text || (isServerLanguage() && DETAILED_REASONS.has(reason))) return message;
  if (metadata.data_lost) return `${text} ${say("pages.tableMayBeLost")}`;
  if (reason !== "ACCOUNT_BANNED" && reason !== "CHAT_TIMEOUT") return text;
  return withTerms(text, metadata.until ? new Date(metadata.until) : undefined, metadata.reason);
}
