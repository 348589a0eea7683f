"""The matchmaker's calls about what the table service keeps of an account."""

from collections.abc import AsyncIterator, Sequence
from functools import partial

import grpc

from bura.internal.v1 import table_data_pb2 as api
from bura.internal.v1 import table_data_pb2_grpc
from bura.v1.admin_pb2 import Report
from bura_serving.auth.peers import Peer, Request, Response
from bura_serving.refusals import Reason, Refused

MAX_RECORDS = 10

_TIMEOUT_SECONDS = 10


class TableData:
    def __init__(self, tables: Peer) -> None:
        self._tables = tables
        self._stub = table_data_pb2_grpc.TableDataServiceStub(tables.channel)

    async def records(self, table_ids: Sequence[str]) -> Sequence[str]:
        request = api.ReadRecordsRequest(table_ids=table_ids)
        return (await self._call(self._stub.ReadRecords, request)).records_json

    async def reports_by(self, account_id: str) -> AsyncIterator[Report]:
        request = api.ListReportsByRequest(account_id=account_id)
        while True:
            page = await self._call(self._stub.ListReportsBy, request)
            for report in page.reports:
                yield report
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    async def erase(self, account_id: str, live_table_ids: Sequence[str]) -> bool:
        """Returns whether nothing was left for later."""
        request = api.EraseFromTablesRequest(account_id=account_id, live_table_ids=live_table_ids)
        is_complete = True
        while True:
            step = await self._call(self._stub.EraseFromTables, request)
            is_complete &= not step.incomplete
            if not step.next_cursor:
                return is_complete
            request.cursor = step.next_cursor

    async def _call(
        self, method: grpc.aio.UnaryUnaryMultiCallable[Request, Response], request: Request
    ) -> Response:
        away = partial(Refused, Reason.TABLES_UNAVAILABLE, "Records cannot be read just now.", 1)
        return await self._tables.call(
            method, request, _TIMEOUT_SECONDS, away, Reason.ARCHIVE_UNAVAILABLE
        )
