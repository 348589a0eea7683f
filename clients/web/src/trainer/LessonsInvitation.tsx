import { isNameless } from "../api/session";
import { link } from "../route";
import { say } from "../words";

/** For a visitor who has not yet played. */
export function LessonsInvitation() {
  if (!isNameless()) return null;
  return (
    <a class="unfinished" href={link("learn")}>
      <b>{say("advice.learn.invitation")} →</b> <span>{say("advice.learn.invitationNote")}</span>
    </a>
  );
}
