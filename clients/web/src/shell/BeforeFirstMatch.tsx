import type { ComponentChildren } from "preact";
import { acceptedVersion, TermsDeclined } from "../parts/consent";
import { getReadyToSit } from "../parts/GuestName";
import { Awaiting, ErrorPage } from "../parts/Problem";
import { site } from "../site";
import { useQuery } from "../state/query";
import { say } from "../words";

/**
 * For a seat that is reached with no press of Play: by an address, a challenge or the host's link.
 * Terms that have only changed wait for the next press, so that they interrupt no match.
 */
export function BeforeFirstMatch({ children }: { children: ComponentChildren }) {
  const isOwed = Boolean(site.termsVersion) && !acceptedVersion();
  const { error, retry } = useQuery(async () => isOwed && getReadyToSit(), [isOwed]);
  if (!isOwed) return <>{children}</>;
  if (!error) return <Awaiting />;
  return (
    <ErrorPage {...{ error, retry }}>
      {error instanceof TermsDeclined && (
        <button type="button" class="primary" onClick={retry}>
          {say("site.terms.read")}
        </button>
      )}
    </ErrorPage>
  );
}
