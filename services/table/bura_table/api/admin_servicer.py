"""bura.v1.TableAdminService."""

import json
from collections.abc import AsyncIterator

import structlog

from bura.v1 import admin_pb2 as api
from bura_rules.match import Stop, StopReason
from bura_serving.calls.pages import Page
from bura_serving.calls.rpc import Call
from bura_table.domain import decisions
from bura_table.domain.records import record_of
from bura_table.domain.state import fold
from bura_table.live.tables import Tables
from bura_table.storage.keys import table_keys
from bura_table.storage.reports import Reports
from bura_table.storage.store import TableStore
from bura_table.wire.messages import chat_message, result_message, snapshot_message

log = structlog.get_logger()


class TableAdminServicer:
    def __init__(self, tables: Tables, store: TableStore, reports: Reports) -> None:
        self._tables = tables
        self._store = store
        self._reports = reports

    async def InspectTable(
        self, request: api.InspectTableRequest, call: Call
    ) -> api.InspectTableResponse:
        with self._tables.using(request.table_id) as table:
            await table.sync()
            return api.InspectTableResponse(
                snapshot=snapshot_message(table.state, None, table.now()),
                presence=table.audience.presence(table.state, None),
                chat=map(chat_message, table.audience.chat.messages),
            )

    async def EndTable(self, request: api.EndTableRequest, call: Call) -> api.EndTableResponse:
        with self._tables.using(request.table_id) as table:
            stop = Stop(StopReason.CANCELLED)
            await table.change(lambda state, now: decisions.stop_match(state, now, stop))
            log.info("table ended by an operator", operator=call.caller.id)
            return api.EndTableResponse(result=result_message(table.state))

    async def ListReports(
        self, request: api.ListReportsRequest, call: Call
    ) -> api.ListReportsResponse:
        return await self._reports.page(Page.asked_for(request))

    async def DismissReport(
        self, request: api.DismissReportRequest, call: Call
    ) -> api.DismissReportResponse:
        await self._reports.dismiss(request.id)
        return api.DismissReportResponse()

    async def ExportRecords(
        self, request: api.ExportRecordsRequest, call: Call
    ) -> AsyncIterator[api.ExportRecordsResponse]:
        async for table_id in self._store.table_ids():
            stored = await self._store.read(table_keys(table_id), None, None, b"")
            if history := list(fold(stored.entries)):
                match = history[-1].match
                if match.is_over and match.hand and not history[-1].setup.is_load_test:
                    yield api.ExportRecordsResponse(record_json=json.dumps(record_of(history)))
