"""bura.v1.AdminService. No cancellation parts a change from its entry in the audit log."""

from collections.abc import AsyncIterator
from contextlib import aclosing

import structlog

from bura.v1 import account_pb2
from bura.v1 import admin_pb2 as api
from bura_matchmaker.accounts.account import ACCOUNT_ID, checked_id
from bura_matchmaker.accounts.accounts import Accounts
from bura_matchmaker.lobby.live_play import LivePlay
from bura_matchmaker.privacy.download import Download
from bura_matchmaker.privacy.erasure import Erasure
from bura_matchmaker.standings.matches import MatchFilter
from bura_matchmaker.standings.standings import Standings
from bura_matchmaker.support.audit_pages import AuditPages
from bura_matchmaker.support.directory import Directory
from bura_serving.calls.audit import AuditLog
from bura_serving.calls.cancellation import uninterrupted
from bura_serving.calls.pages import Page
from bura_serving.calls.rpc import Call
from bura_serving.calls.text import clean_text

log = structlog.get_logger()

MAX_NOTICE_LENGTH = 200


class AdminServicer:
    def __init__(
        self,
        accounts: Accounts,
        directory: Directory,
        live_play: LivePlay,
        standings: Standings,
        download: Download,
        erasure: Erasure,
        audit: AuditLog,
        audit_pages: AuditPages,
    ) -> None:
        self._accounts = accounts
        self._directory = directory
        self._live_play = live_play
        self._standings = standings
        self._download = download
        self._erasure = erasure
        self._audit = audit
        self._audit_pages = audit_pages

    async def ResetPassword(
        self, request: api.ResetPasswordRequest, call: Call
    ) -> api.ResetPasswordResponse:
        account = await self._directory.only(request.account)

        async def reset() -> str:
            password = await self._accounts.reset_password(account)
            log.info("password reset", operator=call.caller.id, account_id=account.id)
            await self._audit.record(call.caller.id, "reset-password", account.id)
            return password

        password = await uninterrupted(reset())
        return api.ResetPasswordResponse(account=account.as_message(), password=password)

    async def SetBan(self, request: api.SetBanRequest, call: Call) -> api.SetBanResponse:
        reason = clean_text(request.reason, "A reason", MAX_NOTICE_LENGTH)
        account, operator = await self._directory.only(request.account), call.caller.id

        async def set_ban() -> None:
            async with self._live_play.removing(account.id):
                changed = await self._accounts.set_ban(
                    account.id, reason if request.banned else None
                )
                await self._standings.store.relist(changed)
            log.info("ban set", operator=operator, account_id=account.id, banned=request.banned)
            action = "ban" if request.banned else "unban"
            await self._audit.record(operator, action, account.id, detail=reason)

        await uninterrupted(set_ban())
        return api.SetBanResponse(account=account.as_message())

    async def ListTables(
        self, request: api.ListTablesRequest, call: Call
    ) -> api.ListTablesResponse:
        tables, token = await self._live_play.all_tables(Page.asked_for(request))
        return api.ListTablesResponse(tables=tables, next_page_token=token)

    async def SetMaintenance(
        self, request: api.SetMaintenanceRequest, call: Call
    ) -> api.SetMaintenanceResponse:
        notice = clean_text(request.notice, "A notice", MAX_NOTICE_LENGTH)

        async def set_maintenance() -> None:
            await self._live_play.set_maintenance(notice if request.on else None)
            log.info("maintenance set", operator=call.caller.id, on=request.on)
            detail = f"on {notice}".strip() if request.on else "off"
            await self._audit.record(call.caller.id, "maintenance", detail=detail)

        await uninterrupted(set_maintenance())
        return api.SetMaintenanceResponse(live_tables=await self._live_play.count_tables())

    async def FindPlayers(
        self, request: api.FindPlayersRequest, call: Call
    ) -> api.FindPlayersResponse:
        return await self._directory.page(request.account, Page.asked_for(request))

    async def ListMatchesOfPlayer(
        self, request: api.ListMatchesOfPlayerRequest, call: Call
    ) -> api.ListMatchesOfPlayerResponse:
        account_id, page = checked_id(request.account_id), Page.asked_for(request)
        found = await self._standings.matches.page(
            account_id, MatchFilter(with_unscored=True), page, call.charge
        )
        return api.ListMatchesOfPlayerResponse(
            matches=found.matches, next_page_token=found.next_page_token
        )

    async def DownloadPlayerData(
        self, request: api.DownloadPlayerDataRequest, call: Call
    ) -> AsyncIterator[api.DownloadPlayerDataResponse]:
        account = await self._directory.only(request.account)
        await self._audit.record(call.caller.id, "download", account.id)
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
            account = (await self._directory.only(request.account)).as_message()

        async def erase() -> None:
            await self._erasure.erase(account.id, account.name)
            log.info("account erased", operator=call.caller.id, account_id=account.id)
            await self._audit.record(call.caller.id, "erase", account.id)

        await uninterrupted(erase())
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
        return await self._audit_pages.page(account_id, Page.asked_for(request))
