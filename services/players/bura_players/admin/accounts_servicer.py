"""The part of bura.v1.AdminService that finds, resets and erases accounts."""

from collections.abc import AsyncIterator
from contextlib import aclosing

import structlog

from bura.v1 import account_pb2
from bura.v1 import admin_pb2 as api
from bura_players.accounts.account import ACCOUNT_ID, checked_id
from bura_players.accounts.accounts import Accounts
from bura_players.accounts.store import Step
from bura_players.admin.search import AccountSearch
from bura_players.live_play import LivePlay
from bura_players.matches import history
from bura_players.moderation import audit
from bura_players.privacy.download import Download
from bura_players.privacy.erasure import Erasure
from bura_serving.calls.audit import audit_entry, reason_given
from bura_serving.calls.pages import Page
from bura_serving.calls.rpc import Call

log = structlog.get_logger()


class AccountsServicer:
    def __init__(
        self, accounts: Accounts, live_play: LivePlay, download: Download, erasure: Erasure
    ) -> None:
        self._accounts = accounts
        self._database = accounts.store.database
        self._search = AccountSearch(accounts.store, live_play)
        self._live_play = live_play
        self._download = download
        self._erasure = erasure

    async def ResetPassword(
        self, request: api.ResetPasswordRequest, call: Call
    ) -> api.ResetPasswordResponse:
        account = await self._search.only(request.account)
        password = await self._accounts.reset_password(
            account, _recording(call, "reset-password", request.reason)
        )
        log.info("password reset", operator=call.caller.id, account_id=account.id)
        return api.ResetPasswordResponse(account=account.as_message(), password=password)

    async def ListTables(
        self, request: api.ListTablesRequest, call: Call
    ) -> api.ListTablesResponse:
        return await self._live_play.all_tables(request)

    async def FindPlayers(
        self, request: api.FindPlayersRequest, call: Call
    ) -> api.FindPlayersResponse:
        return await self._search.page(request.account, Page.asked_for(request))

    async def ListMatchesOfPlayer(
        self, request: api.ListMatchesOfPlayerRequest, call: Call
    ) -> api.ListMatchesOfPlayerResponse:
        wanted, page = history.Filter(checked_id(request.account_id)), Page.asked_for(request)
        matches, token = await self._database.read(history.summaries, wanted, page)
        return api.ListMatchesOfPlayerResponse(matches=matches, next_page_token=token)

    async def DownloadPlayerData(
        self, request: api.DownloadPlayerDataRequest, call: Call
    ) -> AsyncIterator[api.DownloadPlayerDataResponse]:
        account = await self._search.only(request.account)
        await self._database.write(_recording(call, "download", request.reason), account)
        async with aclosing(self._download.pieces(account)) as pieces:
            async for text in pieces:
                yield api.DownloadPlayerDataResponse(text=text)

    async def ErasePlayer(
        self, request: api.ErasePlayerRequest, call: Call
    ) -> api.ErasePlayerResponse:
        as_id = request.account.strip().lower()
        if ACCOUNT_ID.fullmatch(as_id) and not await self._accounts.store.get(as_id):
            account = account_pb2.Account(id=as_id)
        else:
            account = (await self._search.only(request.account)).as_message()
        reason = reason_given(request.reason, call.caller)
        await self._erasure.erase(
            account.id, audit_entry(call.caller.id, "erase", account.id, "", reason)
        )
        log.info("account erased", operator=call.caller.id, account_id=account.id)
        return api.ErasePlayerResponse(account=account)

    async def GetErasure(
        self, request: api.GetErasureRequest, call: Call
    ) -> api.GetErasureResponse:
        pending = await self._erasure.is_pending(checked_id(request.account_id))
        return api.GetErasureResponse(pending=pending)

    async def ListAuditLog(
        self, request: api.ListAuditLogRequest, call: Call
    ) -> api.ListAuditLogResponse:
        account_id = request.account_id and checked_id(request.account_id)
        page = Page.asked_for(request)
        entries = await self._database.read(audit.page, account_id, page.after, page.size + 1)
        return api.ListAuditLogResponse(
            entries=await self._database.read(audit.with_names, entries[: page.size]),
            next_page_token=page.next_token(list(map(audit.cursor_of, entries))),
        )


def _recording(call: Call, action: str, reason: str) -> Step:
    operator, detail = call.caller.id, reason_given(reason, call.caller)
    return lambda connection, account: audit.append(
        connection, [audit_entry(operator, action, account.id, detail=detail)]
    )
