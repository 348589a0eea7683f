"""bura.internal.v1.BackupService."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from sqlalchemy import Connection, func, select

from bura.internal.v1 import backup_pb2 as api
from bura_players.backups import last_backup, lineage
from bura_players.backups.dump_format import bad_dump
from bura_players.backups.dumps import Dump, row_counts
from bura_players.backups.restore import record, restoring
from bura_players.checks import malformed
from bura_players.live_play import LivePlay
from bura_players.storage import identity
from bura_players.storage.database import Database
from bura_players.storage.dialects import LOAD_IDLE_SECONDS
from bura_players.storage.schema.accounts import accounts
from bura_players.times import now_ms, timestamp
from bura_serving.calls.rpc import Call, Received
from bura_serving.refusals import Refused, wrong_store

PIECE_BYTES = 128 * 1024
Requests = AsyncIterator[Received[api.LoadTablesRequest]]


class BackupServicer:
    def __init__(self, database: Database, live_play: LivePlay) -> None:
        self._database = database
        self._live_play = live_play

    async def DumpTables(
        self, request: api.DumpTablesRequest, call: Call
    ) -> AsyncIterator[api.DumpTablesResponse]:
        await self._database.read(identity.read)  # A new database may yet be accepted.
        async with self._database.session() as session:
            dump = await session.run(Dump)
            if dump.store.state is identity.State.NEW:
                raise wrong_store()
            origin = api.DumpOrigin(
                store_id=dump.store.id, epoch=dump.store.epoch, made_at=timestamp(dump.made_ms)
            )
            yield api.DumpTablesResponse(origin=origin)
            while frame := await session.run(dump.read):
                for start in range(0, len(frame), PIECE_BYTES):
                    yield api.DumpTablesResponse(piece=frame[start : start + PIECE_BYTES])
        yield api.DumpTablesResponse(counts=row_counts(dump.counts))

    async def NoteBackup(
        self, request: api.NoteBackupRequest, call: Call
    ) -> api.NoteBackupResponse:
        if not 0 <= request.volume_ratio <= 1:
            raise malformed("A ratio is from 0 to 1.")
        await self._database.write(last_backup.note, now_ms(), request.volume_ratio)
        await last_backup.report(self._database)
        return api.NoteBackupResponse()

    async def LoadTables(
        self, requests: Requests, call: Call
    ) -> AsyncIterator[api.LoadTablesResponse]:
        begin = (await _next_step(requests, "begin")).begin
        async with restoring(self._database, begin.replace, begin.operator) as restore:
            yield api.LoadTablesResponse()
            while (step := await _next_step(requests, "piece", "finish")).HasField("piece"):
                await restore.add(step.piece)
            await restore.finish()
            yield api.LoadTablesResponse()
            await _next_step(requests, "commit")
            outcome = await restore.commit()
        yield api.LoadTablesResponse(outcome=outcome)

    async def StartAfresh(
        self, request: api.StartAfreshRequest, call: Call
    ) -> api.StartAfreshResponse:
        def start_afresh(connection: Connection) -> None:
            lineage.end_epoch(connection)
            lineage.begin_epoch(connection)
            record(connection, request.operator, "fresh-start", f"with {count:,} accounts")

        read = self._database.read_any_store
        store, count = await read(identity.read), await read(_count_accounts)
        with suppress(Refused):  # Then Redis is told when the matchmaker is back.
            if await self._live_play.claim_redis(store.id, replace=False) == store.id:
                return api.StartAfreshResponse(was_paired=True, accounts=count)
        await self._database.write_any_store(start_afresh)
        await self._database.read_store()
        return api.StartAfreshResponse(accounts=count)


def _count_accounts(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(accounts)).scalar_one()


async def _next_step(requests: Requests, *expected: str) -> api.LoadTablesRequest:
    try:
        async with asyncio.timeout(LOAD_IDLE_SECONDS):
            request, refusal = await anext(requests)
    except (StopAsyncIteration, TimeoutError):
        raise bad_dump(f"stopped before its `{expected[-1]}`") from None
    if refusal:
        raise refusal
    if request.WhichOneof("step") not in expected:
        raise malformed(f"The load's next step is {' or '.join(expected)}.")
    return request
