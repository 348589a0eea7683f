import { ask } from "../api/retrying";
import { invitations, lobby, newRequestId } from "../api/services";
import { Form, Switch } from "../parts/controls";
import { GuestName, getReadyToSit } from "../parts/GuestName";
import { isolated, shownName } from "../parts/names";
import { Awaiting, ErrorPage, Problem } from "../parts/Problem";
import { preferences } from "../preferences";
import type { Visit } from "../route";
import { useAction } from "../state/action";
import { useQuery } from "../state/query";
import { ClockChoice } from "../terms/ClockChoice";
import { chosenRules, optionsToAsk } from "../terms/chosen-terms";
import { RatedNotice } from "../terms/RatedNotice";
import { termsText } from "../terms/terms-text";
import { say } from "../words";

async function challenge(accountId: string, here: Visit): Promise<void> {
  await getReadyToSit();
  const options = { ...(await optionsToAsk()), rated: preferences.value.rated };
  const request = { accountId, options, requestId: newRequestId() };
  const { invitation } = await ask((call) => invitations.createChallenge(request, call));
  here.moveOn("join", invitation?.code ?? "");
}

/** The terms are those in the top bar. */
export function ChallengePage({ accountId }: { accountId: string }) {
  const action = useAction();
  const { answer, error, retry } = useQuery(
    (signal) => ask((options) => lobby.getContact({ accountId }, options), { signal }),
    [accountId],
  );
  if (error) return <ErrorPage {...{ error, retry }} />;
  if (!answer?.contact) return <Awaiting />;
  const name = isolated(shownName(answer.contact.account?.name));
  return (
    <Form class="sheet narrow" onSend={() => action.run((here) => challenge(accountId, here))}>
      <h1>{say("social.challengeTo", { name })}</h1>
      {!answer.contact.online && <p class="quiet">{say("social.notHereNow", { names: name })}</p>}
      <p>{termsText(chosenRules())}</p>
      <GuestName />
      <ClockChoice isNeeded={preferences.value.rated} />
      <Switch name="rated" label={say("pages.ratedNoCoach")} />
      <RatedNotice />
      <Switch name="public" label={say("pages.letOthersWatch")} />
      <Problem error={action.error} />
      <button type="submit" class="primary" disabled={action.isBusy}>
        {say("social.sendChallenge")}
      </button>
    </Form>
  );
}
