import { useState } from "preact/hooks";
import { deviceId } from "../api/device";
import { downloadData } from "../api/download";
import { ask } from "../api/retrying";
import { accounts } from "../api/services";
import { adopt, isNameless, me, openAccounts, signInBy } from "../api/session";
import { afterTerms } from "../parts/consent";
import { Field } from "../parts/controls";
import { chosenName, shownName } from "../parts/names";
import { Awaiting, Problem } from "../parts/Problem";
import type { Visit } from "../route";
import { useQuery } from "../state/query";
import { say } from "../words";
import { AccountForm, type FieldReader } from "./AccountForm";
import { FaceChoice } from "./FaceChoice";
import { askToChange, checkGuestIsNotSeated, deleteAccount, signOut } from "./leaving";
import { ProviderButtons } from "./ProviderButtons";
import { RecoveryCode, showRecoveryCode } from "./RecoveryCode";
import { Shares } from "./Shares";
import { Standing } from "./Standing";

async function register(field: FieldReader) {
  const request = { name: field("username"), password: field("password") };
  const answer = await askToChange({ kind: "registering", name: request.name }, (options) =>
    accounts.register(request, options),
  );
  adopt(answer.credentials);
  showRecoveryCode(answer.recoveryCode);
}

async function recover(field: FieldReader) {
  const request = {
    name: field("username"),
    recoveryCode: field("code"),
    newPassword: field("password"),
  };
  await checkGuestIsNotSeated();
  const answer = await ask(() => signInBy((open) => open.recoverAccount(request)));
  showRecoveryCode(answer.recoveryCode);
}

async function renewCode(field: FieldReader) {
  const request = { password: field("password") };
  const answer = await ask((options) => accounts.renewRecoveryCode(request, options));
  showRecoveryCode(answer.recoveryCode);
}

async function enter(field: FieldReader, here: Visit) {
  const request = { name: field("username"), password: field("password") };
  await checkGuestIsNotSeated();
  await ask(() => signInBy((open) => open.signIn({ ...request, deviceId: deviceId() })));
  here.go("");
}

async function changePassword(field: FieldReader) {
  const request = { password: field("password"), newPassword: field("new") };
  await ask((options) => accounts.changePassword(request, options));
}

const erase = (field: FieldReader, here: Visit) => deleteAccount(field("password"), here);

export function AccountPage() {
  const [hasForgotten, setHasForgotten] = useState(false);
  // Where a password would travel in clear this is refused, so none is asked for until it answers.
  const {
    answer: offered,
    error,
    retry,
  } = useQuery(
    (signal) => ask((options) => openAccounts.listProviders({}, options), { signal }),
    [],
  );
  const isRegistered = me.value?.isGuest === false;
  const hasPassword = !me.value?.isPasswordless;
  const name = {
    label: say("account.name"),
    name: "username",
    autoComplete: "username",
    maxLength: 40,
  };
  const secret = { type: "password", name: "password", maxLength: 256, required: true } as const;
  const known = (
    <Field {...secret} label={say("account.password")} autoComplete="current-password" />
  );
  const fresh = {
    ...secret,
    label: say("account.newPassword"),
    minLength: 8,
    autoComplete: "new-password",
  };
  const hasPlayed = !isNameless();
  const download = (
    <AccountForm
      title={say("account.downloadData")}
      blurb={say("account.downloadBlurb")}
      act={downloadData}
    />
  );
  return (
    <div class="account">
      <h1>{hasPlayed ? <bdi>{shownName(me.value?.name)}</bdi> : say("account.title")}</h1>
      <RecoveryCode />
      <Standing />
      {hasPlayed && <FaceChoice />}
      <Problem {...{ error, retry }} />
      {!offered && !error && <Awaiting />}
      {isRegistered ? (
        <div key="registered" class="ways">
          {offered && hasPassword && (
            <AccountForm
              title={say("account.changePassword")}
              act={changePassword}
              done={say("account.passwordChanged")}
            >
              {known}
              <Field {...fresh} name="new" />
            </AccountForm>
          )}
          {offered && hasPassword && (
            <AccountForm
              title={say("account.recovery.renew")}
              blurb={say("account.recovery.renewBlurb")}
              act={renewCode}
            >
              {known}
            </AccountForm>
          )}
          <AccountForm
            title={say("account.signOut")}
            blurb={say("account.signOutBlurb")}
            act={(_, here) => signOut(here)}
          />
          {download}
          {(offered || !hasPassword) && (
            <AccountForm
              title={say("account.deleteAccount")}
              blurb={say("account.deleteBlurb")}
              act={erase}
              tone="danger"
            >
              {hasPassword && known}
            </AccountForm>
          )}
        </div>
      ) : (
        <div key="guest" class="ways">
          {offered && (
            <>
              <ProviderButtons providers={offered.providers} />
              <AccountForm
                title={say("account.takeName")}
                blurb={say("account.takeNameBlurb")}
                act={(field) => afterTerms(() => register(field))}
              >
                <Field
                  {...name}
                  required
                  defaultValue={hasPlayed ? chosenName(me.value?.name) : ""}
                />
                <Field {...fresh} />
              </AccountForm>
              <AccountForm
                title={say("account.signIn")}
                blurb={hasPlayed ? say("account.signInLosesGuest") : say("account.signInBlurb")}
                act={enter}
              >
                <Field {...name} required />
                {known}
                {!hasForgotten && (
                  <button type="button" class="link" onClick={() => setHasForgotten(true)}>
                    {say("account.recovery.forgotten")}
                  </button>
                )}
              </AccountForm>
              {hasForgotten && (
                <AccountForm
                  title={say("account.recovery.recover")}
                  blurb={`${say("account.recovery.recoverBlurb")} ${hasPlayed ? say("account.signInLosesGuest") : ""}`}
                  act={recover}
                >
                  <Field {...name} required autoFocus />
                  <Field
                    label={say("account.recovery.code")}
                    name="code"
                    maxLength={100}
                    required
                  />
                  <Field {...fresh} />
                </AccountForm>
              )}
            </>
          )}
          {hasPlayed && download}
          {hasPlayed && (
            <AccountForm
              title={say("account.deleteAccount")}
              blurb={say("account.deleteBlurb")}
              act={erase}
              tone="danger"
            />
          )}
        </div>
      )}
      {hasPlayed && <Shares />}
    </div>
  );
}
