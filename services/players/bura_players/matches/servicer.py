"""bura.internal.v1.ArchiveService."""

import asyncio
from collections.abc import AsyncIterator

from bura.internal.v1 import archiving_pb2 as api
from bura_players.checks import TABLE_ID
from bura_players.matches import results, store
from bura_players.matches.group_commit import GroupCommit
from bura_players.matches.match import IncomingMatch
from bura_players.storage.database import Database
from bura_players.times import milliseconds, now_ms
from bura_serving.calls.rpc import Call
from bura_serving.refusals import Reason, Refused

_SHORT_MATCH_BYTES = 50_000


class ArchiveServicer:
    def __init__(self, database: Database, group_commit: GroupCommit, retry_window: float) -> None:
        self._window_ms = int(retry_window * 1000)
        self._database = database
        self._group_commit = group_commit

    async def StoreMatch(
        self, request: api.StoreMatchRequest, call: Call
    ) -> api.StoreMatchResponse:
        is_short = request.ByteSize() < _SHORT_MATCH_BYTES
        arrival = (
            IncomingMatch.checked(request)
            if is_short
            else await asyncio.to_thread(IncomingMatch.checked, request)
        )
        # However short the retention, its players and webhooks get the time to read it.
        arrival = arrival._replace(keep_until_ms=now_ms() + 2 * self._window_ms)
        erased = await self._group_commit.store(arrival)
        return api.StoreMatchResponse(confirm_after_ms=self._window_ms, erased_account_ids=erased)

    async def ConfirmMatch(
        self, request: api.ConfirmMatchRequest, call: Call
    ) -> api.ConfirmMatchResponse:
        if TABLE_ID.fullmatch(request.table_id) and (
            receipt := await self._database.read(store.receipt, request.table_id)
        ):
            age_ms = max(0, now_ms() - receipt.archived_ms)
            return api.ConfirmMatchResponse(
                confirm_after_ms=max(0, self._window_ms - age_ms),
                erased_account_ids=receipt.erased_ids,
            )
        raise _no_such_table()

    async def GetMatch(self, request: api.GetMatchRequest, call: Call) -> api.GetMatchResponse:
        if TABLE_ID.fullmatch(request.table_id) and (
            found := await self._database.read(store.get, request.table_id)
        ):
            return found
        raise _no_such_table()

    async def ExportMatches(
        self, request: api.ExportMatchesRequest, call: Call
    ) -> AsyncIterator[api.ExportMatchesResponse]:
        since_ms = milliseconds(request.since)
        cursor, end = results.Cursor(), await self._database.read(results.newest)
        while cursor < end:
            page = await self._database.read(results.page, cursor, end, since_ms, True)
            cursor = page.cursor
            for each in page.results:
                yield api.ExportMatchesResponse(
                    table_id=each.match.table.id, record_json=each.record_json
                )


def _no_such_table() -> Refused:
    return Refused(Reason.TABLE_NOT_FOUND, "There is no such table.")
