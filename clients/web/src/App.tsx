import { useLayoutEffect, useRef } from "preact/hooks";
import { AccountPage } from "./account/AccountPage";
import { SignInBanner } from "./account/SignInBanner";
import { SigningInPage } from "./account/SigningInPage";
import { accountChanges, isNameless } from "./api/session";
import { EnterPage } from "./embedding/EnterPage";
import { focusQuietly } from "./input/focus";
import { HowPage } from "./pages/HowPage";
import { InvitationPage } from "./pages/InvitationPage";
import { LeadersPage } from "./pages/LeadersPage";
import { Lobby } from "./pages/Lobby";
import { PlayerPage } from "./pages/PlayerPage";
import { QueuePage } from "./pages/QueuePage";
import { WatchPage } from "./pages/WatchPage";
import { route } from "./route";
import { BeforeFirstMatch } from "./shell/BeforeFirstMatch";
import { Footer } from "./shell/Footer";
import { LanguageProblem } from "./shell/LanguageChoice";
import { TermsDialog } from "./shell/TermsDialog";
import { TopBar } from "./shell/TopBar";
import { ChallengePage } from "./social/ChallengePage";
import { HostNotices } from "./social/HostNotices";
import { Notices } from "./social/Notices";
import { PlayersPage } from "./social/PlayersPage";
import { TablePage } from "./table/TablePage";
import { ListPage } from "./tournaments/ListPage";
import { MakePage } from "./tournaments/MakePage";
import { TournamentPage } from "./tournaments/TournamentPage";
import { isTrainerPage, TrainerPage } from "./trainer/on-demand";

function pageAt({ page, id, extra }: typeof route.value) {
  switch (page) {
    case "table":
      return <TablePage id={id} isSpectator={false} />;
    case "watch":
      return id ? <TablePage id={id} isSpectator /> : <WatchPage />;
    case "queue":
      return <QueuePage requestId={id} partnerCode={extra} />;
    case "seat":
      return <QueuePage requestId={id} searchJson={extra} />;
    case "players":
      return <PlayersPage />;
    case "challenge":
      return <ChallengePage accountId={id} />;
    case "join":
      return <InvitationPage code={id} />;
    case "tournaments":
      return <ListPage />;
    case "tournament":
      return <TournamentPage code={id} />;
    case "new-tournament":
      return <MakePage />;
    case "leaders":
      return <LeadersPage />;
    case "history":
      return <PlayerPage accountId={id} />;
    case "account":
      return <AccountPage />;
    case "signing-in":
      return <SigningInPage />;
    case "enter":
      return <EnterPage code={id} page={extra} />;
    case "how":
      return <HowPage />;
    default:
      return isTrainerPage(page) ? <TrainerPage /> : <Lobby />;
  }
}

export function App() {
  const { page, id } = route.value;
  // A visitor with no account has no seat at any table, and is sent on to watch it.
  const takesSeat = page === "queue" || page === "seat" || (page === "table" && !isNameless());
  const isFirstPage = useRef(true);
  useLayoutEffect(() => {
    const main = document.querySelector("main");
    if (!isFirstPage.current && !main?.contains(document.activeElement)) focusQuietly(main);
    isFirstPage.current = false;
  }, [page, id]);
  return (
    <>
      <TopBar />
      <LanguageProblem />
      <HostNotices />
      <main key={`${page}/${id}/${accountChanges.value}`}>
        <SignInBanner />
        {takesSeat ? (
          <BeforeFirstMatch>{pageAt(route.value)}</BeforeFirstMatch>
        ) : (
          pageAt(route.value)
        )}
      </main>
      <Footer />
      <TermsDialog />
      <Notices />
    </>
  );
}
