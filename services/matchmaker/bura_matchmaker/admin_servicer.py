"""bura.v1.AdminService."""

import structlog

from bura.v1 import admin_pb2 as api
from bura_matchmaker.accounts.accounts import Accounts
from bura_matchmaker.pairing.store import PairingStore
from bura_matchmaker.standings.store import StandingStore
from bura_serving.calls.pages import Page
from bura_serving.calls.rpc import Call
from bura_serving.calls.text import clean_text

log = structlog.get_logger()

MAX_NOTICE_LENGTH = 200


class AdminServicer:
    def __init__(self, accounts: Accounts, pairing: PairingStore, standings: StandingStore) -> None:
        self._accounts = accounts
        self._pairing = pairing
        self._standings = standings

    async def ResetPassword(
        self, request: api.ResetPasswordRequest, call: Call
    ) -> api.ResetPasswordResponse:
        account = await self._accounts.store.find(request.account, request.account)
        password = await self._accounts.reset_password(account)
        log.info("password reset", operator=call.caller.id, account_id=account.id)
        return api.ResetPasswordResponse(account=account.as_message(), password=password)

    async def SetBan(self, request: api.SetBanRequest, call: Call) -> api.SetBanResponse:
        reason = clean_text(request.reason, "A reason", MAX_NOTICE_LENGTH)
        account = await self._accounts.store.find(request.account, request.account)
        await self._accounts.set_ban(account.id, reason if request.banned else None)
        await self._standings.set_listed(account.id, not request.banned)
        log.info("ban set", operator=call.caller.id, account_id=account.id, banned=request.banned)
        return api.SetBanResponse(account=account.as_message())

    async def ListTables(
        self, request: api.ListTablesRequest, call: Call
    ) -> api.ListTablesResponse:
        tables, token = await self._pairing.listed(Page.asked_for(request))
        return api.ListTablesResponse(tables=tables, next_page_token=token)

    async def SetMaintenance(
        self, request: api.SetMaintenanceRequest, call: Call
    ) -> api.SetMaintenanceResponse:
        notice = clean_text(request.notice, "A notice", MAX_NOTICE_LENGTH)
        await self._pairing.set_maintenance(notice if request.on else None)
        log.info("maintenance set", operator=call.caller.id, on=request.on)
        return api.SetMaintenanceResponse(live_tables=(await self._pairing.activity()).live_tables)
