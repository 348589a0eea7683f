/** The staff token, which lasts as long as this tab, and the admin services. */

import { type CallOptions, createClient, type Interceptor } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { signal } from "@preact/signals";
import { reasonOf } from "../api/refusals";
import { ask } from "../api/retrying";
import { unaskedAccounts } from "../api/services";
import { me, TRANSPORT } from "../api/session";
import { AdminService, TableAdminService } from "../gen/bura/v1/admin_pb";
import { ArchiveAdminService } from "../gen/bura/v1/archive_pb";
import { StaffRole } from "../gen/bura/v1/notice_pb";
import { TournamentAdminService } from "../gen/bura/v1/tournament_pb";
import { useQuery } from "../state/query";

const KEY = "bura.staff";
const ENDED = ["TOKEN_EXPIRED", "TOKEN_INVALID", "ACCOUNT_BANNED", "NOT_STAFF"];

interface Staff {
  accountId?: string;
  token: string;
  role: StaffRole;
}

const held = signal<Staff | null>(JSON.parse(sessionStorage.getItem(KEY) ?? "null"));

export const isSignedIn = () => Boolean(me.value) && held.value?.accountId === me.value?.id;
export const isOperator = () => held.value?.role === StaffRole.OPERATOR;

export function hold(staff: Staff | null): void {
  held.value = staff;
  sessionStorage.setItem(KEY, JSON.stringify(staff));
}

export async function signIn(code: string): Promise<void> {
  const { token, role } = await ask((options) => unaskedAccounts.signInAsStaff({ code }, options));
  hold({ accountId: me.value?.id, token, role });
}

const asStaff: Interceptor = (next) => async (request) => {
  request.header.set("authorization", `Bearer ${held.peek()?.token}`);
  try {
    return await next(request);
  } catch (error) {
    if (ENDED.includes(reasonOf(error))) hold(null);
    throw error;
  }
};

const transport = createConnectTransport({
  ...TRANSPORT,
  interceptors: [asStaff],
  defaultTimeoutMs: 30_000,
});

export const admin = createClient(AdminService, transport);
export const tableAdmin = createClient(TableAdminService, transport);
export const tournamentAdmin = createClient(TournamentAdminService, transport);
export const archiveAdmin = createClient(ArchiveAdminService, transport);

/** Goes up with each action, so that every list on the page is read again. */
export const changes = signal(0);

/** The answer stays on the page while it is read again after an action. */
export function useRead<Answer>(
  read: (options: CallOptions) => Promise<Answer>,
  inputs: unknown[] = [],
  refreshMs?: number,
) {
  const subject = JSON.stringify(inputs);
  const { last, error } = useQuery(
    async (signal) => ({ subject, answer: await read({ signal }) }),
    [subject, changes.value],
    { refreshMs },
  );
  return { answer: last?.subject === subject ? last.answer : undefined, error };
}
