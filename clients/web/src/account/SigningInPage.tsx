import { reasonOf } from "../api/refusals";
import { ask } from "../api/retrying";
import { accounts } from "../api/services";
import { isNameless, me, signInBy } from "../api/session";
import { Field } from "../parts/controls";
import { useWork } from "../parts/hooks";
import { chosenName } from "../parts/names";
import { Awaiting, DeadEnd } from "../parts/Problem";
import { fromHere, link } from "../route";
import { words } from "../words";
import { proofOfIdentity } from "./authorization";
import { Errand } from "./Errand";

async function enter(choices: { name?: string; leaveGuest?: boolean }): Promise<void> {
  const here = fromHere();
  const proof = await proofOfIdentity();
  if (!proof) return here.moveOn("account");
  const request = { ...proof, ...choices };
  // Only a guest who has played has anything to bring along, or to leave behind.
  await ask(() => signInBy((open) => (isNameless() ? open : accounts).signInWithIdToken(request)));
  here.moveOn("");
}

/** Where a provider sends the player back to. */
export function SigningInPage() {
  const w = words.value;
  const error = useWork(() => enter({}), "");
  const guest = isNameless() ? undefined : me.value;
  switch (error ? reasonOf(error) : "waiting") {
    case "waiting":
      return <Awaiting />;
    case "NAME_NEEDED":
      return (
        <div class="account alone">
          <h1>{w.providers.welcome}</h1>
          <Errand
            title={w.takeName}
            blurb={guest ? w.providers.nameAndKeep : w.providers.name}
            act={(field) => enter({ name: field("name") })}
          >
            <Field
              label={w.name}
              name="name"
              maxLength={40}
              required
              defaultValue={chosenName(guest?.name)}
            />
          </Errand>
        </div>
      );
    case "IDENTITY_HAS_ACCOUNT":
      return (
        <div class="account alone">
          <h1>{w.providers.hasAccount}</h1>
          <Errand
            title={w.providers.leaveGuest}
            blurb={w.providers.guestStaysBehind}
            act={() => enter({ leaveGuest: true })}
          />
          <a class="button" href={link("")}>
            {w.providers.stayGuest}
          </a>
        </div>
      );
    default:
      return (
        <DeadEnd error={error}>
          <a class="button" href={link("account")}>
            {w.signIn}
          </a>
        </DeadEnd>
      );
  }
}
