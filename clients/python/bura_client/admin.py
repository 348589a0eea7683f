"""An operator's calls."""

import json
from collections.abc import AsyncIterator, Callable
from datetime import datetime
from typing import Any

from bura.v1 import (
    account_pb2,
    admin_pb2_grpc,
    archive_pb2,
    game_pb2,
    matchmaker_pb2,
    standings_pb2,
)
from bura.v1 import admin_pb2 as api
from bura_client.archive_admin import ArchiveAdmin, timestamp_of
from bura_client.link import Link
from bura_client.moderation import ModerationCalls
from bura_client.tournaments import TournamentAdmin


class Admin(ModerationCalls):
    """An `account` is an id or a name. A name that several have raises AMBIGUOUS_NAME."""

    def __init__(self, link: Link) -> None:
        self.archive = ArchiveAdmin(link)
        self.tournaments = TournamentAdmin(link)
        super().__init__(link)
        self._tables = link.table.stub(admin_pb2_grpc.TableAdminServiceStub)

    async def players(self, account: str) -> AsyncIterator[api.PlayerDetails]:
        """The account with that id, or all those with that name, guests included."""
        request = api.FindPlayersRequest(account=account)
        async for page in self._link.pages(self._link.players, self._admin.FindPlayers, request):
            for player in page.players:
                yield player

    async def matches(self, account_id: str) -> AsyncIterator[standings_pb2.FinishedMatch]:
        """Newest first, private ones included."""
        request = api.ListMatchesOfPlayerRequest(account_id=account_id)
        async for page in self._link.pages(
            self._link.players, self._admin.ListMatchesOfPlayer, request
        ):
            for match in page.matches:
                yield match

    async def download_data(self, account: str, reason: str = "") -> dict[str, Any]:
        request = api.DownloadPlayerDataRequest(account=account, reason=reason)
        return await self._link.download(self._admin.DownloadPlayerData, request)

    async def erase(self, account: str, reason: str = "") -> account_pb2.Account:
        """The account goes at once. Its name has left the records when `is_erasing` is false."""
        lookup = api.FindPlayersRequest(account=account, page_size=2)
        found = (await self._link.ask_players(self._admin.FindPlayers, lookup)).players
        # By id, since a retry by name would find nobody, or whoever has taken the name since.
        request = api.ErasePlayerRequest(
            account=found[0].account.id if len(found) == 1 else account, reason=reason
        )
        return (await self._link.ask_players(self._admin.ErasePlayer, request)).account

    async def is_erasing(self, account_id: str) -> bool:
        request = api.GetErasureRequest(account_id=account_id)
        return (await self._link.ask_players(self._admin.GetErasure, request)).pending

    async def audit_log(self, account_id: str = "") -> AsyncIterator[archive_pb2.AuditEntry]:
        """Newest first: all that operators have done, or what they did to one account."""
        request = api.ListAuditLogRequest(account_id=account_id, page_size=100)
        async for page in self._link.pages(self._link.players, self._admin.ListAuditLog, request):
            for entry in page.entries:
                yield entry

    async def reset_password(self, account: str, reason: str = "") -> api.ResetPasswordResponse:
        return await self._link.ask_players(
            self._admin.ResetPassword, api.ResetPasswordRequest(account=account, reason=reason)
        )

    async def set_ban(
        self, account: str, banned: bool = True, reason: str = ""
    ) -> account_pb2.Account:
        request = api.SetBanRequest(account=account, banned=banned, reason=reason)
        return (await self._link.ask_players(self._admin.SetBan, request)).account

    async def set_maintenance(self, on: bool, notice: str = "") -> int:
        """Returns how many matches are still running."""
        request = api.SetMaintenanceRequest(on=on, notice=notice)
        return (await self._link.ask_players(self._admin.SetMaintenance, request)).live_tables

    async def tables(self) -> AsyncIterator[matchmaker_pb2.ListedTable]:
        request = api.ListTablesRequest(page_size=100)
        async for page in self._link.pages(self._link.players, self._admin.ListTables, request):
            for table in page.tables:
                yield table

    async def inspect_table(self, table_id: str) -> api.InspectTableResponse:
        request = api.InspectTableRequest(table_id=table_id)
        return await self._link.call(self._link.table, self._tables.InspectTable, request)

    async def timeline(self, table_id: str) -> api.GetTimelineResponse:
        request = api.GetTimelineRequest(table_id=table_id)
        return await self._link.call(self._link.table, self._tables.GetTimeline, request)

    async def end_table(self, table_id: str, reason: str = "") -> game_pb2.MatchResult:
        request = api.EndTableRequest(table_id=table_id, reason=reason)
        return (await self._link.call(self._link.table, self._tables.EndTable, request)).result

    async def reports(self, account_id: str = "") -> AsyncIterator[api.Report]:
        """Oldest first: all, or those made by one account or about it."""
        request = api.ListReportsRequest(account_id=account_id)
        async for page in self._link.pages(self._link.table, self._tables.ListReports, request):
            for report in page.reports:
                yield report

    async def dismiss_report(self, report_id: str, reason: str = "") -> bool:
        """Returns whether there was such a report."""
        request = api.DismissReportRequest(id=report_id, reason=reason)
        response = await self._link.call(self._link.table, self._tables.DismissReport, request)
        return not response.not_found

    async def export_records(
        self, since: datetime | None = None, on_skipped: Callable[[str], object] | None = None
    ) -> AsyncIterator[dict[str, Any]]:
        """It does not resume: if the stream is lost it raises, and the export must start again.

        `on_skipped` is given the id of each table that is damaged, or in a later release's format.
        """
        request = api.ExportRecordsRequest(since=timestamp_of(since), name_skipped=bool(on_skipped))
        stream = self._tables.ExportRecords(request, metadata=self._link.metadata)
        try:
            while response := await self._link.read(self._link.table, stream, silence=None):
                if response.record_json:
                    yield json.loads(response.record_json)
                elif on_skipped:
                    on_skipped(response.skipped_table_id)
        finally:
            stream.cancel()
