import { isNameless } from "../api/session";
import { link } from "../route";
import { words } from "../words";

/** For a visitor who has not yet played. */
export function LessonsInvitation() {
  const { learn } = words.value;
  if (!isNameless()) return null;
  return (
    <a class="unfinished" href={link("learn")}>
      <b>{learn.invitation} →</b> <span>{learn.invitationNote}</span>
    </a>
  );
}
