import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { downloadData } from "../api/download";
import { reasonOf } from "../api/refusals";
import { ask } from "../api/retrying";
import { accounts } from "../api/services";
import { adopt, forgetSignIn, isNameless, me, signIn } from "../api/session";
import { Field, Form } from "../parts/controls";
import { useAction } from "../parts/hooks";
import { Problem } from "../parts/Problem";
import { go } from "../route";
import { words } from "../words";

type Read = (name: string) => string;

async function register(field: Read) {
  const request = { name: field("username"), password: field("password") };
  adopt((await ask((options) => accounts.register(request, options))).credentials);
}

async function enter(field: Read) {
  await ask(() => signIn(field("username"), field("password")));
  go("");
}

async function changePassword(field: Read) {
  const request = { password: field("password"), newPassword: field("new") };
  await ask((options) => accounts.changePassword(request, options));
}

async function leave(call: Parameters<typeof ask>[0]) {
  await ask(call).catch((error) => {
    if (reasonOf(error) !== "REFRESH_TOKEN_INVALID") throw error;
  });
  forgetSignIn();
  go("");
}

const signOut = () => leave((options) => accounts.signOut({}, options));
const erase = (field: Read) =>
  leave((options) => accounts.deleteAccount({ password: field("password") }, options));

export function AccountPage() {
  const w = words.value;
  const isRegistered = me.value?.isGuest === false;
  const name = { label: w.name, name: "username", autoComplete: "username", maxLength: 40 };
  const secret = { type: "password", name: "password", maxLength: 256, required: true } as const;
  const known = <Field {...secret} label={w.password} autoComplete="current-password" />;
  const fresh = { ...secret, label: w.newPassword, minLength: 8, autoComplete: "new-password" };
  const hasPlayed = !isNameless();
  const download = <Errand title={w.downloadData} blurb={w.downloadBlurb} act={downloadData} />;
  return (
    <div class="account">
      <h1>{hasPlayed ? <bdi>{me.value?.name}</bdi> : w.account}</h1>
      {isRegistered ? (
        <div key="registered" class="ways">
          <Errand title={w.changePassword} act={changePassword} done={w.passwordChanged}>
            {known}
            <Field {...fresh} name="new" />
          </Errand>
          <Errand title={w.signOut} blurb={w.signOutBlurb} act={signOut} />
          {download}
          <Errand title={w.deleteAccount} blurb={w.deleteBlurb} act={erase} tone="danger">
            {known}
          </Errand>
        </div>
      ) : (
        <div key="guest" class="ways">
          <Errand title={w.takeName} blurb={w.takeNameBlurb} act={register}>
            <Field {...name} required defaultValue={hasPlayed ? me.value?.name : ""} />
            <Field {...fresh} />
          </Errand>
          <Errand
            title={w.signIn}
            blurb={hasPlayed ? w.signInLosesGuest : w.signInBlurb}
            act={enter}
          >
            <Field {...name} required />
            {known}
          </Errand>
          {hasPlayed && download}
          {hasPlayed && (
            <Errand title={w.deleteAccount} blurb={w.deleteBlurb} act={erase} tone="danger" />
          )}
        </div>
      )}
    </div>
  );
}

interface ErrandProps {
  title: string;
  blurb?: string;
  done?: string;
  tone?: string;
  act(field: Read): Promise<void>;
  children?: ComponentChildren;
}

function Errand({ title, blurb, done, tone = "primary", act, children }: ErrandProps) {
  const action = useAction();
  const [isDone, setIsDone] = useState(false);
  async function send(field: Read, form: HTMLFormElement) {
    setIsDone(false);
    if (tone === "danger" && !confirm(blurb)) return;
    await act(field);
    form.reset();
    setIsDone(true);
  }
  return (
    <Form class="way" onSend={(field, form) => action.run(() => send(field, form))}>
      <h2>{title}</h2>
      {blurb && <p class="quiet">{blurb}</p>}
      {children}
      <Problem error={action.error} />
      {isDone && <p role="status">{done}</p>}
      <button type="submit" class={tone} disabled={action.isBusy}>
        {title}
      </button>
    </Form>
  );
}
