"""Runs blocking SQL in threads, within limits, and knows whether the database answers."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Concatenate, ParamSpec, TypeVar

import structlog
from sqlalchemy import Connection, Engine, exc, false, select

from bura_archive import metrics
from bura_archive.storage.dialects import begin, dialect_of, engine_for
from bura_archive.storage.migrating import migrate
from bura_archive.storage.schema import head
from bura_serving.errors import CannotStart
from bura_serving.refusals import Reason, Refused, archive_unavailable
from bura_serving.runtime.threads import in_background_thread

log = structlog.get_logger()

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Work = Callable[Concatenate[Connection, Arguments], Result]

READERS, SESSIONS = 4, 2
MAX_WAITING = 1000
_WORK_SECONDS = 10
_PROBE_SECONDS = 3
_IDLE_TOO_LONG = "25P03"
"""What PostgreSQL calls a transaction that it ended for being idle."""


class _Threads:
    """Some threads, with a bounded queue."""

    def __init__(self, count: int, name: str) -> None:
        self.executor = ThreadPoolExecutor(count, f"sql-{name}")
        self._waiting = 0

    async def run(self, work: Callable[[], Result], seconds: float | None) -> Result:
        if self._waiting >= MAX_WAITING:
            raise archive_unavailable()
        self._waiting += 1
        try:
            async with asyncio.timeout(seconds):
                return await asyncio.get_running_loop().run_in_executor(self.executor, work)
        except Exception as error:
            if not _is_outage(error):
                raise
            metrics.DATABASE_FAILURES.inc()
            raise archive_unavailable() from error
        finally:
            self._waiting -= 1


class Session:
    """One connection on a thread of its own, for a transaction that spans many messages."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._thread = _Threads(1, "session")
        self._connection: Connection | None = None

    async def run(
        self, work: Work[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        def on_connection() -> Result:
            self._connection = self._connection or self._engine.connect()
            return work(self._connection, *args, **kwargs)

        return await self._thread.run(on_connection, seconds=None)

    def close(self, then: Callable[[], object]) -> None:
        """Rolls back whatever is not committed, once the work in hand ends."""

        def disconnect() -> None:
            if self._connection:
                self._connection.invalidate()
                self._connection.close()

        asyncio.wrap_future(self._thread.executor.submit(disconnect)).add_done_callback(
            lambda _: then()
        )
        self._thread.executor.shutdown(wait=False)


class Database:
    """Its methods raise `Refused` while the database is away. The work may still be done."""

    def __init__(self, url: str) -> None:
        self.is_reachable = True
        self._engine = engine_for(url, connections=READERS + SESSIONS + 2)
        self._readers = _Threads(READERS, "reader")
        self._writer = _Threads(1, "writer")
        self._prober = _Threads(1, "prober")
        self._sessions = asyncio.Semaphore(SESSIONS)
        self._write_failure = ""

    async def open(self) -> None:
        def prepare() -> None:
            dialect_of(self._engine).prepare(self._engine.url)
            with self._engine.connect() as connection:
                migrate(connection)

        try:
            await in_background_thread(prepare)
        except (exc.DBAPIError, sqlite3.Error, OSError) as error:
            where = self._engine.url.set(drivername=self._engine.name, query={})
            raise CannotStart(f"Cannot use the database {where}: {_cause(error)}.") from None

    async def read(
        self, work: Work[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """Each statement sees what was committed when it began."""

        def on_connection() -> Result:
            with self._reading() as connection:
                return work(connection, *args, **kwargs)

        return await self._readers.run(on_connection, _WORK_SECONDS)

    async def write(
        self, work: Work[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """One transaction, and the only one that writes, among all replicas."""

        def in_transaction() -> Result:
            with self._engine.begin() as connection:
                begin(connection, dialect_of(connection).begin_write)
                return work(connection, *args, **kwargs)

        try:
            result = await self._writer.run(in_transaction, _WORK_SECONDS)
        except Refused as refused:
            if refused.__cause__ and (cause := _cause(refused.__cause__)) != self._write_failure:
                self._write_failure = cause
                log.warning("the database refuses writes", cause=cause)
            raise
        self._write_failure = ""
        return result

    @asynccontextmanager
    async def session(self) -> AsyncIterator[Session]:
        if self._sessions.locked():
            raise Refused(
                Reason.TOO_MANY_STREAMS,
                f"The archive is busy with {SESSIONS} backups or restores. Try again after them.",
                retry_after=5,
            )
        await self._sessions.acquire()
        session = Session(self._engine)
        try:
            yield session
        finally:
            session.close(then=self._sessions.release)

    async def keep_probing(self) -> None:
        """A probe also finds dead or read-only connections, which empties the pool of them."""

        def probe() -> None:
            with self._reading() as connection:
                connection.execute(select(head.c.position)).one()
                # It locks no row, but only a server that takes writes allows it.
                connection.execute(select(head.c.position).where(false()).with_for_update())

        while True:
            try:
                await self._prober.run(probe, _PROBE_SECONDS)
            except Refused as refused:
                if self.is_reachable:
                    log.warning("the database is away", cause=_cause(refused.__cause__ or refused))
                self.is_reachable = False
            else:
                if not self.is_reachable:
                    log.info("the database is back")
                self.is_reachable = True
            await asyncio.sleep(0.5)

    async def measure_size(self) -> None:
        query = dialect_of(self._engine).size_query
        size = await self.read(lambda connection: connection.exec_driver_sql(query).scalar_one())
        metrics.DATABASE_BYTES.set(size)

    async def close(self) -> None:
        with suppress(Refused):
            await self._writer.run(self._engine.dispose, _PROBE_SECONDS)
        for threads in (self._readers, self._writer, self._prober):
            threads.executor.shutdown(wait=False, cancel_futures=True)

    @contextmanager
    def _reading(self) -> Iterator[Connection]:
        with self._engine.begin() as connection:
            begin(connection, dialect_of(connection).begin_read)
            yield connection


def _is_outage(error: Exception) -> bool:
    """As opposed to a fault of ours, which is logged and answered with INTERNAL."""
    if isinstance(error, exc.DBAPIError):
        return (
            isinstance(error, exc.OperationalError | exc.InterfaceError)
            or error.connection_invalidated
            or getattr(error.orig, "sqlstate", None) == _IDLE_TOO_LONG
        )
    return isinstance(error, TimeoutError | exc.TimeoutError)


def _cause(error: BaseException) -> str:
    text = getattr(error, "strerror", None) or str(getattr(error, "orig", error))
    return text.partition("\n")[0].rstrip(".") or "it does not answer"
