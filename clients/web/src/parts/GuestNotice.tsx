import { isNameless, me } from "../api/session";
import { link } from "../route";
import { words } from "../words";

/** Safari erases all that a script has stored after seven idle days, cookies included. */
export function GuestNotice() {
  const w = words.value;
  if (isNameless() || !me.value?.isGuest) return null;
  return (
    <p class="panel guest-notice" role="note">
      {w.guestNotice} <a href={link("account")}>{w.keepGuest}</a>
    </p>
  );
}
