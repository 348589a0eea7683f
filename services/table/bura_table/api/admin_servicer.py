"""bura.v1.TableAdminService."""

from collections.abc import AsyncIterator

import structlog

from bura.v1 import admin_pb2 as api
from bura.v1 import game_pb2
from bura_rules.match import Stop, StopReason
from bura_serving.auth.staff_roles import operator_needed
from bura_serving.auth.tokens import Identity, Role
from bura_serving.calls.audit import AuditLog, reason_given
from bura_serving.calls.cancellation import uninterrupted
from bura_serving.calls.rpc import Call
from bura_serving.runtime.slicing import in_slices
from bura_table.api.exporting import Exporter
from bura_table.domain import decisions
from bura_table.domain.timeline import unix_times
from bura_table.live.tables import Tables
from bura_table.storage.finished import FinishedTables
from bura_table.storage.reports import Reports
from bura_table.storage.tombstones import DAMAGED
from bura_table.wire.messages import chat_message, result_message, snapshot_message, table_message
from bura_table.wire.timelines import operators_events, times_in

log = structlog.get_logger()


class TableAdminServicer:
    def __init__(
        self,
        tables: Tables,
        finished: FinishedTables,
        reports: Reports,
        exporter: Exporter,
        audit: AuditLog,
    ) -> None:
        self._tables = tables
        self._finished = finished
        self._reports = reports
        self._exporter = exporter
        self._audit = audit

    async def InspectTable(
        self, request: api.InspectTableRequest, call: Call
    ) -> api.InspectTableResponse:
        with self._tables.using(request.table_id) as table:
            state = await table.refresh()
            return api.InspectTableResponse(
                snapshot=snapshot_message(state, None, table.now()),
                presence=table.audience.presence(state, None, table.now()),
                chat=map(chat_message, table.audience.chat.messages),
            )

    async def GetTimeline(
        self, request: api.GetTimelineRequest, call: Call
    ) -> api.GetTimelineResponse:
        with self._tables.using(request.table_id) as table:
            await table.refresh()
            latest, entries = await table.confirmed_log()
            if table.archived:
                times = times_in(table.archived.details.timeline)
            else:
                pauses = await self._finished.pauses(table.keys.shard)
                times = await in_slices(unix_times(latest.setup, entries, pauses))
        return api.GetTimelineResponse(
            table=table_message(latest.setup),
            events=await in_slices(operators_events(latest, entries, times)),
            result=result_message(latest),
            score=latest.match.score,
        )

    async def EndTable(self, request: api.EndTableRequest, call: Call) -> api.EndTableResponse:
        reason = reason_given(request.reason, call.caller)
        result = await uninterrupted(self._end_table(request.table_id, call.caller, reason))
        return api.EndTableResponse(result=result)

    async def ListReports(
        self, request: api.ListReportsRequest, call: Call
    ) -> api.ListReportsResponse:
        return await self._reports.page(request)

    async def DismissReport(
        self, request: api.DismissReportRequest, call: Call
    ) -> api.DismissReportResponse:
        reason = reason_given(request.reason, call.caller)
        was_there = await self._reports.dismiss(request.id, call.caller, reason)
        return api.DismissReportResponse(not_found=not was_there)

    async def ExportRecords(
        self, request: api.ExportRecordsRequest, call: Call
    ) -> AsyncIterator[api.ExportRecordsResponse]:
        since = request.since if request.HasField("since") else None
        await self._audit.record(call.caller.id, "export")
        async for response in self._exporter.records(since):
            if response.record_json or request.name_skipped:
                yield response

    async def _end_table(
        self, table_id: str, caller: Identity, reason: str
    ) -> game_pb2.MatchResult | None:
        with self._tables.using(table_id) as table:
            await table.sync()
            if table.tombstone == DAMAGED:
                return DAMAGED.result
            if (
                caller.role is Role.MODERATOR
                and caller.id in (await table.refresh()).setup.account_ids
            ):
                raise operator_needed("end a match that they play in")
            stop = Stop(StopReason.CANCELLED)
            if await table.change(lambda state, now: decisions.stop_match(state, now, stop)):
                log.info("table ended by an operator", operator=caller.id)
                await self._audit.record(caller.id, "end-table", "", table_id, reason)
            return result_message(table.state)
