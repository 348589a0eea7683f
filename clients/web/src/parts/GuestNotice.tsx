import { isNameless, me } from "../api/session";
import { link } from "../route";
import { say } from "../words";

export function GuestNotice() {
  if (isNameless() || !me.value?.isGuest) return null;
  return (
    <p class="panel guest-notice" role="note">
      {say("account.guestNotice")} <a href={link("account")}>{say("account.keepGuest")}</a>
    </p>
  );
}
