"""The part of bura.v1.AdminService about the whole site: staff, announcements and words."""

from sqlalchemy import Connection

from bura.v1 import admin_pb2, notice_pb2
from bura.v1 import moderation_pb2 as api
from bura_players.accounts.account import Account
from bura_players.accounts.store import AccountStore
from bura_players.admin.sanctions_servicer import id_for
from bura_players.admin.search import AccountSearch
from bura_players.checks import malformed
from bura_players.live_play import LivePlay
from bura_players.moderation import announcements, audit, blocked_words, staff
from bura_players.times import now_ms, timestamp
from bura_serving.calls.audit import audit_entry, reason_given, with_reason
from bura_serving.calls.rpc import Call
from bura_serving.calls.text import clean_text

_MAX_NOTICE_LENGTH, _NOTICE_MS = 200, 3_600_000


class SiteServicer:
    def __init__(self, store: AccountStore, search: AccountSearch, live_play: LivePlay) -> None:
        self._store = store
        self._database = store.database
        self._search = search
        self._live_play = live_play

    async def SetStaffRole(
        self, request: api.SetStaffRoleRequest, call: Call
    ) -> api.SetStaffRoleResponse:
        if request.role not in notice_pb2.StaffRole.values():
            raise malformed(f"There is no role number {request.role}.")
        reason = reason_given(request.reason, call.caller)
        account = await self._search.only(request.account)
        response = api.SetStaffRoleResponse(account=account.as_message())
        role = notice_pb2.StaffRole.Name(request.role).removeprefix("STAFF_ROLE_").lower()
        action, detail = (
            ("grant", with_reason(role, reason)) if request.role else ("revoke", reason)
        )

        def set_role(connection: Connection, account: Account) -> None:
            uri = staff.set_role(connection, account, request.role, request.new_key)
            response.authenticator_uri = uri
            audit.append(connection, [audit_entry(call.caller.id, action, account.id, "", detail)])

        await self._store.change_with(account.id, set_role, revoke=True)
        return response

    async def ListStaff(self, request: api.ListStaffRequest, call: Call) -> api.ListStaffResponse:
        return api.ListStaffResponse(staff=await self._database.read(staff.listed))

    async def SetMaintenance(
        self, request: admin_pb2.SetMaintenanceRequest, call: Call
    ) -> admin_pb2.SetMaintenanceResponse:
        request.notice = clean_text(request.notice, "A notice", _MAX_NOTICE_LENGTH)
        live_tables = await self._live_play.set_maintenance(request, call.caller.id)
        if request.notice and not request.on:
            ends_at = timestamp(now_ms() + _NOTICE_MS)
            asked = notice_pb2.Announcement(texts={"en": request.notice}, ends_at=ends_at)
            await self.CreateAnnouncement(api.CreateAnnouncementRequest(announcement=asked), call)
        return admin_pb2.SetMaintenanceResponse(live_tables=live_tables)

    async def CreateAnnouncement(
        self, request: api.CreateAnnouncementRequest, call: Call
    ) -> api.CreateAnnouncementResponse:
        made = announcements.checked(request.announcement, id_for(request.request_id, call))

        def add(connection: Connection) -> None:
            if announcements.add(connection, made):
                text = made.texts.get("en") or made.texts[min(made.texts)]
                _record(connection, call, "announce", with_reason(made.id, text))

        await self._database.write(add)
        return api.CreateAnnouncementResponse(announcement=made)

    async def ListAnnouncements(
        self, request: api.ListAnnouncementsRequest, call: Call
    ) -> api.ListAnnouncementsResponse:
        found = await self._database.read(announcements.listed)
        return api.ListAnnouncementsResponse(announcements=found)

    async def DeleteAnnouncement(
        self, request: api.DeleteAnnouncementRequest, call: Call
    ) -> api.DeleteAnnouncementResponse:
        reason = reason_given(request.reason, call.caller)

        def delete(connection: Connection) -> bool:
            if was_there := request.id.isalnum() and announcements.delete(connection, request.id):
                _record(connection, call, "unannounce", with_reason(request.id, reason))
            return was_there

        return api.DeleteAnnouncementResponse(not_found=not await self._database.write(delete))

    async def SetBlockedWords(
        self, request: api.SetBlockedWordsRequest, call: Call
    ) -> api.SetBlockedWordsResponse:
        words = blocked_words.checked(request.words)
        detail = with_reason(f"{len(words)} words", reason_given(request.reason, call.caller))

        def replace(connection: Connection) -> None:
            blocked_words.replace(connection, words)
            _record(connection, call, "block-words", detail)

        await self._database.write(replace)
        return api.SetBlockedWordsResponse(count=len(words))

    async def GetBlockedWords(
        self, request: api.GetBlockedWordsRequest, call: Call
    ) -> api.GetBlockedWordsResponse:
        return api.GetBlockedWordsResponse(words=await self._database.read(blocked_words.read))


def _record(connection: Connection, call: Call, action: str, detail: str) -> None:
    audit.append(connection, [audit_entry(call.caller.id, action, detail=detail)])
