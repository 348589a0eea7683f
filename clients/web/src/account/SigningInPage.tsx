import { reasonOf } from "../api/refusals";
import { ask } from "../api/retrying";
import { accounts } from "../api/services";
import { isNameless, me, signInBy } from "../api/session";
import { afterTerms } from "../parts/consent";
import { Field } from "../parts/controls";
import { chosenName } from "../parts/names";
import { Awaiting, ErrorPage } from "../parts/Problem";
import { link, presentVisit, type Visit } from "../route";
import { useQuery } from "../state/query";
import { say } from "../words";
import { AccountForm } from "./AccountForm";
import { proofOfIdentity } from "./authorization";

async function enter(choices: { name?: string; leaveGuest?: boolean }, here: Visit): Promise<void> {
  const proof = await proofOfIdentity();
  if (!proof) return here.moveOn("account");
  const request = { ...proof, ...choices };
  // Only a guest who has played has anything to bring along, or to leave behind.
  await ask(() => signInBy((open) => (isNameless() ? open : accounts).signInWithIdToken(request)));
  here.moveOn("");
}

/** Where a provider sends the player back to. */
export function SigningInPage() {
  const error = useQuery(() => enter({}, presentVisit()), []).error;
  const guest = isNameless() ? undefined : me.value;
  switch (error ? reasonOf(error) : "waiting") {
    case "waiting":
      return <Awaiting />;
    case "NAME_NEEDED":
      return (
        <div class="account alone">
          <h1>{say("account.providers.welcome")}</h1>
          <AccountForm
            title={say("account.takeName")}
            blurb={guest ? say("account.providers.nameAndKeep") : say("account.providers.name")}
            act={(field, here) => afterTerms(() => enter({ name: field("name") }, here))}
          >
            <Field
              label={say("account.name")}
              name="name"
              maxLength={40}
              required
              defaultValue={chosenName(guest?.name)}
            />
          </AccountForm>
        </div>
      );
    case "IDENTITY_HAS_ACCOUNT":
      return (
        <div class="account alone">
          <h1>{say("account.providers.hasAccount")}</h1>
          <AccountForm
            title={say("account.providers.leaveGuest")}
            blurb={say("account.providers.guestStaysBehind")}
            act={(_, here) => enter({ leaveGuest: true }, here)}
          />
          <a class="button" href={link("")}>
            {say("account.providers.stayGuest")}
          </a>
        </div>
      );
    default:
      return (
        <ErrorPage error={error}>
          <a class="button" href={link("account")}>
            {say("account.signIn")}
          </a>
        </ErrorPage>
      );
  }
}
