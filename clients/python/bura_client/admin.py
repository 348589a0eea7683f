"""An operator's calls."""

import json
from collections.abc import AsyncIterator
from typing import Any

from bura.v1 import account_pb2, admin_pb2_grpc, game_pb2, matchmaker_pb2
from bura.v1 import admin_pb2 as api
from bura_client.archive_admin import ArchiveAdmin
from bura_client.link import Link


class Admin:
    """An account is given by its id or its name."""

    def __init__(self, link: Link) -> None:
        self.archive = ArchiveAdmin(link)
        self._link = link
        self._admin = link.matchmaker.stub(admin_pb2_grpc.AdminServiceStub)
        self._tables = link.table.stub(admin_pb2_grpc.TableAdminServiceStub)

    async def reset_password(self, account: str) -> api.ResetPasswordResponse:
        return await self._link.ask(
            self._admin.ResetPassword, api.ResetPasswordRequest(account=account)
        )

    async def set_ban(
        self, account: str, banned: bool = True, reason: str = ""
    ) -> account_pb2.Account:
        request = api.SetBanRequest(account=account, banned=banned, reason=reason)
        return (await self._link.ask(self._admin.SetBan, request)).account

    async def set_maintenance(self, on: bool, notice: str = "") -> int:
        """Returns how many matches are still running."""
        request = api.SetMaintenanceRequest(on=on, notice=notice)
        return (await self._link.ask(self._admin.SetMaintenance, request)).live_tables

    async def tables(self) -> AsyncIterator[matchmaker_pb2.ListedTable]:
        request = api.ListTablesRequest(page_size=100)
        async for page in self._link.pages(self._link.matchmaker, self._admin.ListTables, request):
            for table in page.tables:
                yield table

    async def inspect_table(self, table_id: str) -> api.InspectTableResponse:
        request = api.InspectTableRequest(table_id=table_id)
        return await self._link.call(self._link.table, self._tables.InspectTable, request)

    async def end_table(self, table_id: str) -> game_pb2.MatchResult:
        request = api.EndTableRequest(table_id=table_id)
        return (await self._link.call(self._link.table, self._tables.EndTable, request)).result

    async def reports(self) -> AsyncIterator[api.Report]:
        async for page in self._link.pages(
            self._link.table, self._tables.ListReports, api.ListReportsRequest()
        ):
            for report in page.reports:
                yield report

    async def dismiss_report(self, report_id: str) -> None:
        await self._link.call(
            self._link.table, self._tables.DismissReport, api.DismissReportRequest(id=report_id)
        )

    async def export_records(self) -> AsyncIterator[dict[str, Any]]:
        """It does not resume: if the stream is lost it raises, and the export must start again."""
        stream = self._tables.ExportRecords(
            api.ExportRecordsRequest(), metadata=self._link.metadata
        )
        try:
            while response := await self._link.read(self._link.table, stream, silence=None):
                yield json.loads(response.record_json)
        finally:
            stream.cancel()
