"""bura.internal.v1.BackupService."""

import asyncio
from collections.abc import AsyncIterator, Mapping

import structlog
from sqlalchemy import Connection

from bura.internal.v1 import backup_pb2 as api
from bura_players.backups.dump_format import bad_dump
from bura_players.backups.dumps import Dump, Load
from bura_players.checks import malformed
from bura_players.storage.database import Database
from bura_players.storage.dialects import LOAD_IDLE_SECONDS
from bura_serving.calls.rpc import Call, Received

log = structlog.get_logger()

PIECE_BYTES = 128 * 1024
Requests = AsyncIterator[Received[api.LoadTablesRequest]]


class BackupServicer:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def DumpTables(
        self, request: api.DumpTablesRequest, call: Call
    ) -> AsyncIterator[api.DumpTablesResponse]:
        async with self._database.session() as session:
            dump = await session.run(Dump)
            while frame := await session.run(dump.read):
                for start in range(0, len(frame), PIECE_BYTES):
                    yield api.DumpTablesResponse(piece=frame[start : start + PIECE_BYTES])
        yield api.DumpTablesResponse(counts=_row_counts(dump.counts))

    async def LoadTables(
        self, requests: Requests, call: Call
    ) -> AsyncIterator[api.LoadTablesResponse]:
        begin = (await _next_step(requests, "begin")).begin
        async with self._database.session() as session:
            load = await session.run(Load, begin.replace)
            yield api.LoadTablesResponse()
            while (step := await _next_step(requests, "piece", "finish")).HasField("piece"):
                await session.run(load.write, step.piece)
            unerased = await session.run(load.finish)
            yield api.LoadTablesResponse(
                counts=_row_counts(load.counts), unerased_account_ids=unerased
            )
            await _next_step(requests, "commit")
            await session.run(Connection.commit)
            log.info("archive restored", matches=load.counts["matches"], replace=begin.replace)
        yield api.LoadTablesResponse()


async def _next_step(requests: Requests, *expected: str) -> api.LoadTablesRequest:
    try:
        async with asyncio.timeout(LOAD_IDLE_SECONDS):
            request, refusal = await anext(requests)
    except (StopAsyncIteration, TimeoutError):
        raise bad_dump(f"stopped before its `{expected[-1]}`") from None
    if refusal:
        raise refusal
    if request.WhichOneof("step") not in expected:
        raise malformed(f"The load's next step is {' or '.join(expected)}. Nothing was loaded.")
    return request


def _row_counts(counts: Mapping[str, int]) -> list[api.RowCount]:
    return [api.RowCount(table=table, rows=rows) for table, rows in counts.items()]
