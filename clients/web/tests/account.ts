/** A guest who calls the API, to set a scene quickly and to know what a page should show. */

import type { DescService } from "@bufbuild/protobuf";
import { createClient, type Interceptor } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import type { Page } from "@playwright/test";
import { AccountService, type Credentials } from "../src/gen/bura/v1/account_pb";
import { CoachService } from "../src/gen/bura/v1/coach_pb";
import { Variant, Verb } from "../src/gen/bura/v1/game_pb";
import { MatchmakerService } from "../src/gen/bura/v1/matchmaker_pb";
import { TableService } from "../src/gen/bura/v1/table_pb";

const CUTTING_SHORT = [Verb.FOLD, Verb.DECLARE, Verb.RAISE];

export async function newAccount(site: string, name = "Nino") {
  const baseUrl = new URL("/api", site).href;
  const accounts = createClient(AccountService, createConnectTransport({ baseUrl }));
  return accountWith(baseUrl, (await accounts.signInAsGuest({ name })).credentials);
}

export const newBot = (site: string, name: string) => newRegistered(site, name, true);

export async function newRegistered(site: string, name: string, bot = false) {
  const accounts = (await newAccount(site)).api(AccountService);
  const { credentials } = await accounts.register({ name, password: "known to one", bot });
  return accountWith(new URL("/api", site).href, credentials);
}

function accountWith(baseUrl: string, credentials: Credentials | undefined) {
  const name = credentials?.account?.name;
  const withToken: Interceptor = (next) => (request) => {
    request.header.set("authorization", `Bearer ${credentials?.accessToken}`);
    return next(request);
  };
  const transport = createConnectTransport({ baseUrl, interceptors: [withToken] });
  const api = <Service extends DescService>(service: Service) => createClient(service, transport);

  /** Signs `page` in as this guest, and opens `path`. */
  async function open(page: Page, path: string): Promise<void> {
    const { refreshToken, account } = credentials ?? {};
    const signIn = {
      version: 1,
      refreshToken,
      id: account?.id,
      name,
      isGuest: true,
      isOnlooker: false,
    };
    await page.evaluate(
      ([text, hash]) => {
        localStorage.setItem("bura.sign-in", text);
        history.replaceState(null, "", hash);
      },
      [JSON.stringify(signIn), `#/${path}`] as const,
    );
    await page.reload();
  }

  async function practise(record: object): Promise<string> {
    const start = { recordJson: JSON.stringify(record) };
    const { seating } = await api(MatchmakerService).playComputer({ start, computerPaceMs: 0 });
    return seating?.tableId ?? "";
  }

  /** Plays a match to 3 against the computer, with the worst cards at every turn. */
  async function playBadly(variant = Variant.THREE_CARD): Promise<string> {
    const terms = { rules: { variant, target: 3, noRaises: true }, computerPaceMs: 0 };
    const { seating } = await api(MatchmakerService).playComputer(terms);
    const tableId = seating?.tableId ?? "";
    for await (const { update } of api(TableService).watchTable({ subscription: { tableId } })) {
      const view = update?.kind.case === "event" ? update.kind.value.view : undefined;
      if (!view?.legalMoves.length) continue;
      const { advice } = await api(CoachService).advise({ view });
      const { move } =
        advice?.moves.findLast((each) => !CUTTING_SHORT.includes(each.move?.verb ?? 0)) ?? {};
      const requestId = String(view.position?.version);
      await api(TableService).makeMove({
        tableId,
        requestId,
        expectedPosition: view.position,
        move,
      });
    }
    return tableId;
  }

  return { id: credentials?.account?.id ?? "", api, open, practise, playBadly };
}

export type Account = Awaited<ReturnType<typeof newAccount>>;
