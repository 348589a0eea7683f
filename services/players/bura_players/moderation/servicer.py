"""bura.internal.v1.ModerationService."""

import re

from sqlalchemy import Connection

from bura.internal.v1 import moderation_pb2 as api
from bura.v1.admin_pb2 import ListReportsResponse
from bura_players.checks import ACCOUNT_ID, TABLE_ID, checked_account_id, malformed
from bura_players.moderation import audit, reports, staff
from bura_players.storage.database import Database
from bura_players.times import milliseconds, now_ms
from bura_serving.auth.staff_roles import check_may_act_on
from bura_serving.auth.tokens import Role
from bura_serving.calls.audit import audit_entry
from bura_serving.calls.pages import Page, bad_page_token
from bura_serving.calls.rpc import Call

_MAX_ENTRIES = 100
_MAX_ENTRY_ID_LENGTH, _MAX_DETAIL_LENGTH, _MAX_ENTRY_BYTES = 128, 1000, 8192
_REPORT_ID = re.compile(b"[!-~]{0,64}")


class ModerationServicer:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def RecordActions(
        self, request: api.RecordActionsRequest, call: Call
    ) -> api.RecordActionsResponse:
        if (count := len(request.entries)) > _MAX_ENTRIES:
            raise malformed(f"A call takes at most {_MAX_ENTRIES}, and this one has {count:,}.")
        for entry in request.entries:
            if not (entry.id and entry.action and milliseconds(entry.made_at)):
                raise malformed("An audit entry needs an id, a time and an action.")
            entry.detail = entry.detail[:_MAX_DETAIL_LENGTH]
            if len(entry.id) > _MAX_ENTRY_ID_LENGTH or entry.ByteSize() > _MAX_ENTRY_BYTES:
                raise malformed(
                    f"An audit entry has at most {_MAX_ENTRY_BYTES:,} bytes, "
                    f"and its id {_MAX_ENTRY_ID_LENGTH} characters."
                )
        await self._database.write(audit.append, request.entries)
        return api.RecordActionsResponse()

    async def StoreReport(
        self, request: api.StoreReportRequest, call: Call
    ) -> api.StoreReportResponse:
        report, players = request.report, request.report.table.players
        if (
            not TABLE_ID.fullmatch(report.table.id)
            or max(report.reporter_seat, report.reported_seat) >= len(players)
            or not all(ACCOUNT_ID.fullmatch(each.account_id or "-") for each in players)
        ):
            raise malformed("A report needs its table, and two of the seats there.")
        await self._database.write(reports.add, report, now_ms())
        return api.StoreReportResponse()

    async def ReadReports(
        self, request: api.ReadReportsRequest, call: Call
    ) -> api.ReadReportsResponse:
        page, account_id = Page.asked_for(request.query), request.query.account_id
        if not _REPORT_ID.fullmatch(page.after):
            raise bad_page_token()
        found = await self._database.read(
            reports.page,
            account_id and checked_account_id(account_id),
            page.after.decode(),
            page.size + 1,
        )
        token = page.next_token([each.id.encode() for each in found])
        return api.ReadReportsResponse(
            page=ListReportsResponse(reports=found[: page.size], next_page_token=token)
        )

    async def DeleteReport(
        self, request: api.DeleteReportRequest, call: Call
    ) -> api.DeleteReportResponse:
        if not _REPORT_ID.fullmatch(request.id.encode()):
            return api.DeleteReportResponse(not_found=True)
        was_there = await self._database.write(_dismiss, request)
        return api.DeleteReportResponse(not_found=not was_there)


def _dismiss(connection: Connection, request: api.DeleteReportRequest) -> bool:
    for report in reports.delete(connection, [request.id]):
        reported = report.table.players[report.reported_seat].account_id
        role = Role.MODERATOR if request.by_moderator else Role.OPERATOR
        check_may_act_on(role, bool(staff.role_of(connection, reported)))
        about = reported, report.table.id, request.reason
        audit.append(connection, [audit_entry(request.operator, "dismiss-report", *about)])
        return True
    return False
