import { ask } from "../api/retrying";
import { matchmaker } from "../api/services";
import { isNameless, me } from "../api/session";
import { Summons } from "../gen/bura/v1/lobby_pb";
import { useAnswer } from "../parts/hooks";
import { link } from "../route";
import { optionsText, termsText } from "../terms/terms-text";
import { say } from "../words";
import { account } from "./account-stream";
import { isOpen, ownSeat } from "./invitations";

/** The player's matches and invitations. The call stands in until the account's stream has come. */
export function Unfinished() {
  const { answer } = useAnswer(async (signal) => {
    if (isNameless()) return undefined;
    return ask((options) => matchmaker.listLiveTables({}, options), { signal });
  }, me.value?.id);
  const called = answer?.seatings.map((seating) => ({ seating, summons: Summons.UNSPECIFIED }));
  const waiting = account.value?.invitations.filter(
    (each) => isOpen(each) && !each.rematchOf && ownSeat(each)?.joined,
  );
  return (
    <>
      {(account.value?.tables ?? called)?.map(
        ({ seating, summons }) =>
          seating && (
            <a key={seating.tableId} class="unfinished" href={link("table", seating.tableId)}>
              <b>
                {say("pages.returnToMatch")}
                {summons === Summons.MOVE && ` · ${say("table.yourTurn")}`}
                {summons === Summons.TAKE_SEAT && ` · ${say("social.tableHasOpened")}`}
              </b>{" "}
              <span>{termsText(seating.rules)}</span>
            </a>
          ),
      )}
      {waiting?.map(({ code, options }) => (
        <a key={code} class="unfinished" href={link("join", code)}>
          <b>{say("social.returnToInvitation")}</b> <span>{optionsText(options)}</span>
        </a>
      ))}
    </>
  );
}
