import { effect } from "@preact/signals";
import { render } from "preact";
import { App } from "./App";
import { preferences } from "./preferences";
import { startAccountStream } from "./social/account-stream";
import { startReacting } from "./social/reactions";
import { title } from "./title";
import { startReactingToTournaments } from "./tournaments/reactions";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/top-bar.css";
import "./styles/cards.css";
import "./styles/felt.css";
import "./styles/seats.css";
import "./styles/trick.css";
import "./styles/panels.css";
import "./styles/pages.css";
import "./styles/house-rules.css";
import "./styles/social.css";
import "./styles/tournaments.css";

effect(() => {
  document.documentElement.lang = preferences.value.language;
});
effect(() => {
  document.title = title.value;
});
startAccountStream();
startReacting();
startReactingToTournaments();

const root = document.getElementById("app");
if (root) render(<App />, root);
