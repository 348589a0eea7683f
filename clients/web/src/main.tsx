import { effect } from "@preact/signals";
import { render } from "preact";
import { App } from "./App";
import { restoreSignIn } from "./api/session";
import { startEmbedding } from "./embedding/parent";
import { keepFocus } from "./input/focus";
import { guardPresses } from "./input/intent";
import { recordTerms } from "./parts/consent";
import { keepOfflinePage } from "./phone/offline-page";
import { followUpgrades } from "./phone/upgrades";
import { startAccountStream } from "./social/account-stream";
import { startInvitationEffects } from "./social/effects";
import { followHeading, title } from "./title";
import { startTournamentEffects } from "./tournaments/effects";
import { startLanguages } from "./words/languages";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/top-bar.css";
import "./styles/cards.css";
import "./styles/felt.css";
import "./styles/seats.css";
import "./styles/trick.css";
import "./styles/faces.css";
import "./styles/celebration.css";
import "./styles/panels.css";
import "./styles/pages.css";
import "./styles/house-rules.css";
import "./styles/social.css";
import "./styles/tournaments.css";
import "./styles/site.css";

const languageCame = startLanguages();
guardPresses();
keepFocus();
followHeading();
effect(() => {
  document.title = title.value;
});
startAccountStream();
startInvitationEffects();
startTournamentEffects();
followUpgrades();

const root = document.getElementById("app");
// If this fails, the first call that needs an account tries again.
restoreSignIn()
  .catch(() => {})
  .then(startEmbedding)
  .then(() => languageCame)
  .then(() => root && render(<App />, root))
  .then(keepOfflinePage)
  .then(recordTerms);
