"""bura.internal.v1.TableDataService."""

from bura.internal.v1 import table_data_pb2 as api
from bura_serving.calls.pages import Page
from bura_serving.calls.rpc import Call
from bura_serving.refusals import Reason, Refused
from bura_table.background.erasing import Eraser
from bura_table.live.tables import Tables
from bura_table.storage.reports import Reports

_MAX_RECORDS = 10
_WITHOUT_A_RECORD = (Reason.TABLE_NOT_FOUND, Reason.MATCH_NOT_OVER, Reason.TABLE_DAMAGED)


class TableDataServicer:
    def __init__(self, tables: Tables, reports: Reports, eraser: Eraser) -> None:
        self._tables = tables
        self._reports = reports
        self._eraser = eraser

    async def ReadRecords(
        self, request: api.ReadRecordsRequest, call: Call
    ) -> api.ReadRecordsResponse:
        if len(request.table_ids) > _MAX_RECORDS:
            raise Refused(Reason.MALFORMED_REQUEST, f"Ask for at most {_MAX_RECORDS} records.")
        response = api.ReadRecordsResponse()
        for table_id in request.table_ids:
            try:
                with self._tables.using(table_id) as table:
                    response.records_json.append(await table.record_json())
            except Refused as refusal:
                if refusal.reason not in _WITHOUT_A_RECORD:
                    raise
        return response

    async def ListReportsBy(
        self, request: api.ListReportsByRequest, call: Call
    ) -> api.ListReportsByResponse:
        reports, token = await self._reports.page(
            Page.asked_for(request),
            _required(request.account_id),
            lambda report: (report.reporter_seat,),
        )
        return api.ListReportsByResponse(reports=reports, next_page_token=token)

    async def EraseFromTables(
        self, request: api.EraseFromTablesRequest, call: Call
    ) -> api.EraseFromTablesResponse:
        cursor, is_incomplete = await self._eraser.step(
            _required(request.account_id), request.cursor, request.live_table_ids
        )
        return api.EraseFromTablesResponse(next_cursor=cursor, incomplete=is_incomplete)


def _required(account_id: str) -> str:
    if not account_id:
        raise Refused(Reason.MALFORMED_REQUEST, "Give an account's id.")
    return account_id
