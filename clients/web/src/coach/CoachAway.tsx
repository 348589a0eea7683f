import { say } from "../words";

export function CoachAway({ percentReady }: { percentReady: string | undefined }) {
  if (percentReady === undefined) return <>{say("advice.coachAway")}</>;
  return (
    <>
      {say("advice.coachStarting", { percent: percentReady })} {say("advice.simpleMoves")}
      <progress max={100} value={Number(percentReady)} aria-label={say("advice.coach")} />
    </>
  );
}
