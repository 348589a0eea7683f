"""Work on the staged tables, as short transactions under a lease, between which others write."""

import asyncio
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from sqlalchemy import Connection, exc

from bura_players.backups import lease
from bura_players.backups.lease import Lease
from bura_players.backups.merging import WATCHED
from bura_players.backups.table_swap import is_lock_failure, swap_of
from bura_players.storage.database import Database, Session
from bura_serving.refusals import Reason, Refused

Result = TypeVar("Result")
Step = Callable[[Connection], Result]

_LOCK_PATIENCE_SECONDS, _RETRY_SECONDS = 600, 1
_LONGEST_PAUSE_SECONDS = 0.15
"""SQLite keeps no queue for its lock: a writer that waits looks again within 0.1 s."""


class Steps:
    def __init__(self, database: Database, session: Session, held: Lease) -> None:
        self._database = database
        self._session = session
        self._lease = held

    async def write(self, step: Step[Result]) -> Result:
        """In turn with this replica's other writes."""
        return await self._database.write_any_store(partial(self._counted, step))

    async def index(self, step: Step[object]) -> None:
        """It may be long. PostgreSQL takes other writes meanwhile."""
        await self._run(lambda connection: swap_of(connection).begin_indexing(connection), step)

    async def alter(self, step: Step[Result], live_tables: Iterable[str] = ()) -> Result:
        """Waits for a moment at which nothing, such as a backup, holds those tables."""
        names = {*live_tables, *(column.table.name for column in WATCHED)}
        return await self._run(
            lambda connection: swap_of(connection).begin_altering(connection, sorted(names)), step
        )

    async def clear(self) -> None:
        while not await self.alter(lambda connection: swap_of(connection).clear_some(connection)):
            pass

    async def _run(self, begin: Step[None], step: Step[Result]) -> Result:
        def attempt(connection: Connection) -> list[Result]:
            try:
                with connection.begin():
                    begin(connection)
                    return [self._counted(step, connection)]
            except exc.DBAPIError as error:
                if not is_lock_failure(error):
                    raise
                return []

        deadline = time.monotonic() + _LOCK_PATIENCE_SECONDS
        while (began := time.monotonic()) < deadline:
            if done := await self._session.run(attempt):
                await asyncio.sleep(min(time.monotonic() - began, _LONGEST_PAUSE_SECONDS))
                return done[0]
            await asyncio.sleep(_RETRY_SECONDS)
        sentence = "A backup, or another program's query, has held the tables for ten minutes."
        raise Refused(Reason.TOO_MANY_STREAMS, sentence)

    def _counted(self, step: Step[Result], connection: Connection) -> Result:
        result = step(connection)
        self._lease.step(connection)
        return result


async def keep_clearing(database: Database, on_cleared: Callable[[], None]) -> None:
    """Drops what a restore has left, whether it finished or was killed. It holds names."""
    while True:
        with suppress(Refused):
            if await database.read_any_store(lease.has_lapsed):
                await clear_leftovers(database)
                on_cleared()
        await asyncio.sleep(_RETRY_SECONDS)


async def clear_leftovers(database: Database) -> None:
    async with database.session() as session:
        await database.write_any_store((held := Lease(life_ms=0)).take)
        await Steps(database, session, held).clear()
        await database.write_any_store(held.end)
