import { AccountForm } from "../account/AccountForm";
import { checkGuestIsNotSeated } from "../account/leaving";
import { deviceId } from "../api/device";
import { reasonOf } from "../api/refusals";
import { ask } from "../api/retrying";
import { isNameless, me, openAccounts, restoreSignIn, signInBy } from "../api/session";
import type { Credentials } from "../gen/bura/v1/account_pb";
import { isolated, shownName } from "../parts/names";
import { Awaiting, ErrorPage } from "../parts/Problem";
import { presentVisit, type Visit } from "../route";
import { useQuery } from "../state/query";
import { say } from "../words";
import { tellParent } from "./parent";

/** A code works once, and the page is drawn anew whenever another tab changes the account. */
let lastUsed: { code: string; credentials: Promise<Credentials | undefined> } | undefined;

async function exchange(code: string): Promise<Credentials | undefined> {
  try {
    const request = { code, deviceId: deviceId() };
    return (await ask((options) => openAccounts.signInByLink(request, options))).credentials;
  } catch (error) {
    lastUsed = undefined;
    if (reasonOf(error) === "SIGN_IN_LINK_INVALID") tellParent({ type: "bura:link-refused" });
    throw error;
  }
}

function credentialsFor(code: string): Promise<Credentials | undefined> {
  if (lastUsed?.code !== code) lastUsed = { code, credentials: exchange(code) };
  return lastUsed.credentials;
}

function goOn(page: string, here: Visit): void {
  lastUsed = undefined;
  here.moveOn(...page.split("/"));
}

async function enter(credentials: Credentials | undefined, page: string, here: Visit) {
  await signInBy(async () => ({ credentials }));
  goOn(page, here);
}

/** Returns the link's credentials if they would replace another account, which is for the player to say. */
async function open(code: string, page: string, here: Visit): Promise<Credentials | undefined> {
  await ask(restoreSignIn);
  const credentials = await credentialsFor(code);
  if (!isNameless() && me.value?.id !== credentials?.account?.id) return credentials;
  await enter(credentials, page, here);
  return undefined;
}

/** Where a link from the host's own server leads. */
export function EnterPage({ code, page }: { code: string; page: string }) {
  const { answer, error, retry } = useQuery(() => open(code, page, presentVisit()), [code]);
  const held = isNameless() ? undefined : me.value;
  const name = isolated(shownName(held?.name ?? ""));
  const stay = held && (
    <button type="button" onClick={() => goOn(page, presentVisit())}>
      {say("account.link.stay", { name })}
    </button>
  );
  if (error) return <ErrorPage {...{ error, retry }}>{stay}</ErrorPage>;
  if (!answer) return <Awaiting />;
  const other = isolated(shownName(answer.account?.name ?? ""));
  async function change(_: unknown, here: Visit) {
    if (held?.isGuest) await checkGuestIsNotSeated();
    await enter(answer, page, here);
  }
  return (
    <div class="account alone">
      <h1>{say("account.link.otherAccount")}</h1>
      <AccountForm
        title={say("account.link.change", { name: other })}
        blurb={
          held?.isGuest
            ? say("account.link.losesGuest", { name })
            : say("account.link.signsOut", { name })
        }
        act={change}
      />
      {stay}
    </div>
  );
}
