import { useLayoutEffect } from "preact/hooks";
import { isChoiceOwed, setSignInNotice, signInNotice } from "../api/sign-in-notice";
import { isolated, shownName } from "../parts/names";
import { link, route } from "../route";
import { words } from "../words";

export function SignInBanner() {
  const w = words.value;
  const notice = signInNotice.value;
  // On a phone, the button that led to it may be far down the page.
  useLayoutEffect(() => {
    if (notice) scrollTo(0, 0);
  }, [notice?.kind]);
  if (!notice) return null;
  const text = w.signInNotice[notice.kind](isolated(shownName(notice.name)));
  return (
    <div class="sign-in-banner row">
      <p role="status">{text}</p>
      {isChoiceOwed() && route.value.page !== "account" && (
        <a class="button" href={link("account")}>
          {w.signInNotice.signInAgain}
        </a>
      )}
      <button type="button" onClick={() => setSignInNotice(undefined)}>
        {isChoiceOwed() ? w.signInNotice.beGuest : w.hide}
      </button>
    </div>
  );
}
