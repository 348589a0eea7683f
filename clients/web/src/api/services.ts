/** The public API. Make each call inside `ask` or `follow`. */

import { createClient, type Interceptor } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { AccountService } from "../gen/bura/v1/account_pb";
import { CoachService } from "../gen/bura/v1/coach_pb";
import { InvitationService } from "../gen/bura/v1/invitation_pb";
import { LobbyService } from "../gen/bura/v1/lobby_pb";
import { MatchmakerService } from "../gen/bura/v1/matchmaker_pb";
import { StandingsService } from "../gen/bura/v1/standings_pb";
import { TableService } from "../gen/bura/v1/table_pb";
import { TournamentService } from "../gen/bura/v1/tournament_pb";
import { accessToken, anonymous, TRANSPORT, tokenForTables, tokenOfPresentSignIn } from "./session";

const withToken: Interceptor = (next) => async (request) => {
  const token = await (request.service === TableService ? tokenForTables() : accessToken());
  request.header.set("authorization", `Bearer ${token}`);
  return next(request);
};

/** For what the player did not ask for, which must not make them another account. */
const asPresentSignIn: Interceptor = (next) => async (request) => {
  request.header.set("authorization", `Bearer ${await tokenOfPresentSignIn()}`);
  return next(request);
};
const unasked = createConnectTransport({ ...TRANSPORT, interceptors: [asPresentSignIn] });
export const unaskedStandings = createClient(StandingsService, unasked);
export const unaskedAccounts = createClient(AccountService, unasked);
export const unaskedLobby = createClient(LobbyService, unasked);

export const transport = createConnectTransport({ ...TRANSPORT, interceptors: [withToken] });

export const accounts = createClient(AccountService, transport);
export const coach = createClient(CoachService, transport);
export const invitations = createClient(InvitationService, transport);
export const lobby = createClient(LobbyService, transport);
export const openLobby = createClient(LobbyService, anonymous);
export const matchmaker = createClient(MatchmakerService, transport);
export const standings = createClient(StandingsService, transport);
export const tables = createClient(TableService, transport);
export const tournaments = createClient(TournamentService, transport);
export const openTournaments = createClient(TournamentService, anonymous);
export const { getActivity, listHouseRules } = createClient(MatchmakerService, anonymous);

export function randomBytes(): Uint8Array {
  return crypto.getRandomValues(new Uint8Array(16));
}

/** Not `crypto.randomUUID`, which a page served over plain HTTP to friends does not have. */
export function newRequestId(): string {
  return Array.from(randomBytes(), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
