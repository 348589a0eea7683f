"""What staff do to players and to the site. An `account` is an id or a name."""

import secrets
from collections.abc import Iterable, Mapping
from datetime import datetime

from bura.v1 import admin_pb2, admin_pb2_grpc, notice_pb2, stats_pb2
from bura.v1 import moderation_pb2 as api
from bura_client.archive_admin import timestamp_of
from bura_client.link import Link


class ModerationCalls:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._admin = link.players.stub(admin_pb2_grpc.AdminServiceStub)

    async def set_role(
        self, account: str, role: str, reason: str = "", *, new_key: bool = False
    ) -> api.SetStaffRoleResponse:
        """`role` is "moderator" or "operator", or empty to take it away."""
        named = f"STAFF_ROLE_{role.upper() or 'UNSPECIFIED'}"
        request = api.SetStaffRoleRequest(
            account=account, role=notice_pb2.StaffRole.Value(named), new_key=new_key, reason=reason
        )
        return await self._link.ask_players(self._admin.SetStaffRole, request)

    async def staff(self) -> list[api.StaffMember]:
        return list(
            (await self._link.ask_players(self._admin.ListStaff, api.ListStaffRequest())).staff
        )

    async def sanction(
        self,
        account: str,
        kind: str,
        reason: str = "",
        *,
        seconds: int = 0,
        new_name: str = "",
        report_id: str = "",
    ) -> api.ImposeSanctionResponse:
        """`kind` is "warning", "chat_timeout", "rename", "rated_exclusion" or "ban"."""
        request = api.ImposeSanctionRequest(
            account=account,
            kind=_kind(kind),
            reason=reason,
            seconds=seconds,
            new_name=new_name,
            report_id=report_id,
            request_id=secrets.token_hex(8),
        )
        return await self._link.ask_players(self._admin.ImposeSanction, request)

    async def lift(self, account: str, kind: str, reason: str = "") -> api.LiftSanctionResponse:
        request = api.LiftSanctionRequest(account=account, kind=_kind(kind), reason=reason)
        return await self._link.ask_players(self._admin.LiftSanction, request)

    async def add_note(self, account: str, text: str) -> None:
        await self._link.ask_players(
            self._admin.AddNote, api.AddNoteRequest(account=account, text=text)
        )

    async def inspect_player(self, account: str) -> admin_pb2.InspectPlayerResponse:
        request = admin_pb2.InspectPlayerRequest(account=account)
        return await self._link.ask_players(self._admin.InspectPlayer, request)

    async def void(
        self,
        account: str,
        table_ids: Iterable[str] = (),
        *,
        days: int = 0,
        reason: str = "",
        report_id: str = "",
    ) -> api.VoidMatchesResponse:
        """Those matches, or all that the account has won in that many days."""
        request = api.VoidMatchesRequest(
            account=account, table_ids=table_ids, days=days, reason=reason, report_id=report_id
        )
        return await self._link.ask_players(self._admin.VoidMatches, request)

    async def announce(
        self, texts: Mapping[str, str], ends: datetime, starts: datetime | None = None
    ) -> notice_pb2.Announcement:
        """`texts` is by language."""
        asked = notice_pb2.Announcement(
            texts=texts, starts_at=timestamp_of(starts), ends_at=timestamp_of(ends)
        )
        request = api.CreateAnnouncementRequest(announcement=asked, request_id=secrets.token_hex(8))
        return (await self._link.ask_players(self._admin.CreateAnnouncement, request)).announcement

    async def announcements(self) -> list[notice_pb2.Announcement]:
        request = api.ListAnnouncementsRequest()
        return list(
            (await self._link.ask_players(self._admin.ListAnnouncements, request)).announcements
        )

    async def delete_announcement(self, announcement_id: str, reason: str = "") -> bool:
        """Returns whether there was one."""
        request = api.DeleteAnnouncementRequest(id=announcement_id, reason=reason)
        return not (await self._link.ask_players(self._admin.DeleteAnnouncement, request)).not_found

    async def set_blocked_words(self, words: Iterable[str], reason: str = "") -> int:
        request = api.SetBlockedWordsRequest(words=words, reason=reason)
        return (await self._link.ask_players(self._admin.SetBlockedWords, request)).count

    async def blocked_words(self) -> list[str]:
        request = api.GetBlockedWordsRequest()
        return list((await self._link.ask_players(self._admin.GetBlockedWords, request)).words)

    async def stats(self, days: int = 0) -> stats_pb2.GetStatsResponse:
        return await self._link.ask_players(
            self._admin.GetStats, stats_pb2.GetStatsRequest(days=days)
        )


def _kind(name: str) -> notice_pb2.SanctionKind.ValueType:
    return notice_pb2.SanctionKind.Value(f"SANCTION_KIND_{name.upper()}")
