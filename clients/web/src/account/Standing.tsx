import { sanctionText } from "../parts/sanction-text";
import { hostNews } from "../social/host-news";
import { say } from "../words";

/** The sanctions in force, and for staff the way to the console. */
export function Standing() {
  const { sanctions = [], role } = hostNews.value ?? {};
  return (
    <>
      {sanctions.map((each) => (
        <p key={each.id} class="problem">
          {sanctionText(each)}
        </p>
      ))}
      {role ? (
        <p>
          <a href="console">{say("social.host.console")}</a>
        </p>
      ) : null}
    </>
  );
}
