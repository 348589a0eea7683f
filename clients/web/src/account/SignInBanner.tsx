import { useLayoutEffect } from "preact/hooks";
import { mustChooseSignIn, setSignInNotice, signInNotice } from "../api/sign-in-notice";
import { isolated, shownName } from "../parts/names";
import { link, route } from "../route";
import { say } from "../words";

export function SignInBanner() {
  const notice = signInNotice.value;
  // On a phone, the button that led to it may be far down the page.
  useLayoutEffect(() => {
    if (notice) scrollTo(0, 0);
  }, [notice?.kind]);
  if (!notice) return null;
  const text = say(`account.signInNotice.${notice.kind}`, {
    name: isolated(shownName(notice.name)),
  });
  return (
    <div class="sign-in-banner row">
      <p role="status">{text}</p>
      {mustChooseSignIn() && route.value.page !== "account" && (
        <a class="button" href={link("account")}>
          {say("account.signInNotice.signInAgain")}
        </a>
      )}
      <button type="button" onClick={() => setSignInNotice(undefined)}>
        {mustChooseSignIn() ? say("account.signInNotice.beGuest") : say("advice.hide")}
      </button>
    </div>
  );
}
