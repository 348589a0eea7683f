import { Choice } from "../parts/controls";
import { CHOICES, prefer, preferences } from "../preferences";
import { say } from "../words";

/** What the server gives a rated match that asks for no clock. */
const STANDARD_SECONDS = 30;

export function ClockChoice({ isNeeded = false }: { isNeeded?: boolean }) {
  const offered = CHOICES.turnSeconds.filter((seconds) => seconds || !isNeeded);
  const chosen: (typeof offered)[number] =
    preferences.value.turnSeconds || (isNeeded ? STANDARD_SECONDS : 0);
  return (
    <Choice
      label={say("social.timeForMove")}
      isLabelShown
      options={offered.map((seconds) => [
        seconds,
        seconds ? say("social.seconds", { count: seconds }) : say("social.unlimited"),
      ])}
      value={chosen}
      onChange={(turnSeconds) => prefer({ turnSeconds })}
    />
  );
}
