import { useState } from "preact/hooks";
import { downloadData } from "../api/download";
import { ask } from "../api/retrying";
import { accounts } from "../api/services";
import { adopt, isNameless, me, signInBy } from "../api/session";
import { Field } from "../parts/controls";
import { chosenName, shownName } from "../parts/names";
import { fromHere } from "../route";
import { words } from "../words";
import { Errand, type Read } from "./Errand";
import { checkGuestIsNotSeated, deleteAccount, signOut } from "./leaving";
import { ProviderButtons } from "./ProviderButtons";
import { RecoveryCode, showRecoveryCode } from "./RecoveryCode";

async function register(field: Read) {
  const request = { name: field("username"), password: field("password") };
  const answer = await ask((options) => accounts.register(request, options));
  adopt(answer.credentials);
  showRecoveryCode(answer.recoveryCode);
}

async function recover(field: Read) {
  const request = {
    name: field("username"),
    recoveryCode: field("code"),
    newPassword: field("password"),
  };
  await checkGuestIsNotSeated();
  const answer = await ask(() => signInBy((open) => open.recoverAccount(request)));
  showRecoveryCode(answer.recoveryCode);
}

async function renewCode(field: Read) {
  const request = { password: field("password") };
  const answer = await ask((options) => accounts.renewRecoveryCode(request, options));
  showRecoveryCode(answer.recoveryCode);
}

async function enter(field: Read) {
  const here = fromHere();
  const request = { name: field("username"), password: field("password") };
  await checkGuestIsNotSeated();
  await ask(() => signInBy((open) => open.signIn(request)));
  here.go("");
}

async function changePassword(field: Read) {
  const request = { password: field("password"), newPassword: field("new") };
  await ask((options) => accounts.changePassword(request, options));
}

const erase = (field: Read) => deleteAccount(field("password"));

export function AccountPage() {
  const w = words.value;
  const [hasForgotten, setHasForgotten] = useState(false);
  const isRegistered = me.value?.isGuest === false;
  const hasPassword = !me.value?.isPasswordless;
  const name = { label: w.name, name: "username", autoComplete: "username", maxLength: 40 };
  const secret = { type: "password", name: "password", maxLength: 256, required: true } as const;
  const known = <Field {...secret} label={w.password} autoComplete="current-password" />;
  const fresh = { ...secret, label: w.newPassword, minLength: 8, autoComplete: "new-password" };
  const hasPlayed = !isNameless();
  const download = <Errand title={w.downloadData} blurb={w.downloadBlurb} act={downloadData} />;
  return (
    <div class="account">
      <h1>{hasPlayed ? <bdi>{shownName(me.value?.name)}</bdi> : w.account}</h1>
      <RecoveryCode />
      {isRegistered ? (
        <div key="registered" class="ways">
          {hasPassword && (
            <Errand title={w.changePassword} act={changePassword} done={w.passwordChanged}>
              {known}
              <Field {...fresh} name="new" />
            </Errand>
          )}
          {hasPassword && (
            <Errand title={w.recovery.renew} blurb={w.recovery.renewBlurb} act={renewCode}>
              {known}
            </Errand>
          )}
          <Errand title={w.signOut} blurb={w.signOutBlurb} act={signOut} />
          {download}
          <Errand title={w.deleteAccount} blurb={w.deleteBlurb} act={erase} tone="danger">
            {hasPassword && known}
          </Errand>
        </div>
      ) : (
        <div key="guest" class="ways">
          <ProviderButtons />
          <Errand title={w.takeName} blurb={w.takeNameBlurb} act={register}>
            <Field {...name} required defaultValue={hasPlayed ? chosenName(me.value?.name) : ""} />
            <Field {...fresh} />
          </Errand>
          <Errand
            title={w.signIn}
            blurb={hasPlayed ? w.signInLosesGuest : w.signInBlurb}
            act={enter}
          >
            <Field {...name} required />
            {known}
            {!hasForgotten && (
              <button type="button" class="link" onClick={() => setHasForgotten(true)}>
                {w.recovery.forgotten}
              </button>
            )}
          </Errand>
          {hasForgotten && (
            <Errand
              title={w.recovery.recover}
              blurb={`${w.recovery.recoverBlurb} ${hasPlayed ? w.signInLosesGuest : ""}`}
              act={recover}
            >
              <Field {...name} required autoFocus />
              <Field label={w.recovery.code} name="code" maxLength={100} required />
              <Field {...fresh} />
            </Errand>
          )}
          {hasPlayed && download}
          {hasPlayed && (
            <Errand title={w.deleteAccount} blurb={w.deleteBlurb} act={erase} tone="danger" />
          )}
        </div>
      )}
    </div>
  );
}
