import type { FunctionComponent } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { me } from "../api/session";
import { link, route } from "../route";
import { useAction } from "../state/action";
import { AuditLog } from "./AuditLog";
import { hold, isOperator, isSignedIn, signIn } from "./admin-api";
import { Overview } from "./Overview";
import { OnePlayer, Players } from "./Players";
import { Failure, Input, outcome, Panel } from "./parts";
import { Reports } from "./Reports";
import { Site } from "./Site";
import { Staff } from "./Staff";
import { OneTable, Tables } from "./Tables";
import { OneTournament, Tournaments } from "./Tournaments";

type Page = [title: string, content: FunctionComponent<{ id: string }>];

const OVERVIEW: Page = ["Overview", Overview];
const LISTED: Record<string, Page> = {
  "": OVERVIEW,
  reports: ["Reports", Reports],
  players: ["Players", Players],
  tables: ["Tables", Tables],
  tournaments: ["Tournaments", Tournaments],
  site: ["Site", Site],
  staff: ["Staff", Staff],
  audit: [
    "Audit log",
    () => (
      <Panel title="Newest first">
        <AuditLog />
      </Panel>
    ),
  ],
};
const PAGES = new Map<string, Page>([
  ...Object.entries(LISTED),
  ["player", ["A player", OnePlayer]],
  ["table", ["A table", OneTable]],
  ["tournament", ["A tournament", OneTournament]],
]);

function SignIn() {
  const action = useAction();
  function send(event: SubmitEvent) {
    event.preventDefault();
    const code = String(new FormData(event.currentTarget as HTMLFormElement).get("code"));
    action.run(() => signIn(code));
  }
  return (
    <main class="entrance">
      <h1>Console</h1>
      {me.value?.isGuest === false ? (
        <form class="card" onSubmit={send}>
          <p>
            You are signed in as <bdi>{me.value.name}</bdi>.
          </p>
          <Input
            label="Your authenticator's code"
            name="code"
            autoComplete="one-time-code"
            maxLength={8}
            required
          />
          <Failure error={action.error} />
          <button type="submit" class="primary" disabled={action.isBusy}>
            Enter
          </button>
        </form>
      ) : (
        <p>
          The console is for staff. <a href="./#/account">Sign in</a>, and then come back.
        </p>
      )}
    </main>
  );
}

export function Console() {
  const { page, id } = route.value;
  const [title, Content] = PAGES.get(page) ?? OVERVIEW;
  useLayoutEffect(() => {
    document.title = `${title} · Console`;
  }, [title]);
  if (!isSignedIn()) return <SignIn />;
  return (
    <>
      <header>
        <nav>
          {Object.entries(LISTED).map(([name, [text]]) => (
            <a key={name} href={link(name)} aria-current={name === page ? "page" : undefined}>
              {text}
            </a>
          ))}
        </nav>
        <small>
          <bdi>{me.value?.name}</bdi>, {isOperator() ? "operator" : "moderator"}
        </small>
        <button type="button" onClick={() => hold(null)}>
          Lock
        </button>
      </header>
      <main class="stack">
        <h1>{title}</h1>
        <Content key={`${page}/${id}`} id={id} />
        <div class="outcome" role="status">
          {outcome.value && (
            <>
              <p>{outcome.value}</p>
              <button
                type="button"
                onClick={() => {
                  outcome.value = "";
                }}
              >
                Close
              </button>
            </>
          )}
        </div>
      </main>
    </>
  );
}
