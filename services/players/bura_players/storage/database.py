"""Runs blocking SQL in threads, within limits, and knows whether the database answers."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, suppress
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar

import structlog
from sqlalchemy import Connection, Engine, exc, false, select

from bura_players import metrics
from bura_players.storage import identity
from bura_players.storage.dialects import begin, dialect_of, engine_for
from bura_players.storage.identity import State, Store
from bura_players.storage.migrating import migrate, unmigrated
from bura_players.storage.schema.store import head
from bura_serving.calls.limits import current_caller
from bura_serving.errors import CannotStart
from bura_serving.refusals import Reason, Refused, players_unavailable, wrong_store
from bura_serving.runtime.cpu import MeteredThreads
from bura_serving.runtime.fair_slots import FairSlots
from bura_serving.runtime.threads import in_background_thread
from bura_serving.tracing.spans import traced_step

log = structlog.get_logger()

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Work = Callable[Concatenate[Connection, Arguments], Result]

READERS, SESSIONS = 4, 2
MAX_WAITING = 1000
_SLOTS_PER_THREAD = 8
"""More than one, so that a thread does not stand idle while the event loop is busy."""
_WORK_SECONDS = 10
_PROBE_SECONDS = 3
_CLAIM_SECONDS = 3
_IDLE_TOO_LONG, _NO_SUCH_TABLE = "25P03", "42P01"
"""What PostgreSQL calls a transaction that it ended for being idle, and a database gone empty."""


class _Threads:
    """Some threads, with a bounded queue in which callers take turns."""

    def __init__(self, count: int, name: str) -> None:
        self.executor = MeteredThreads(count, f"sql-{name}")
        self._slots = FairSlots(
            count * _SLOTS_PER_THREAD, MAX_WAITING, lambda _: players_unavailable()
        )

    async def run(self, work: Callable[[], Result], seconds: float | None) -> Result:
        try:
            async with asyncio.timeout(seconds), self._slots.holding(current_caller.get()):
                return await asyncio.get_running_loop().run_in_executor(self.executor, work)
        except Exception as error:
            if not _is_outage(error):
                raise
            metrics.DATABASE_FAILURES.inc()
            raise players_unavailable() from error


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
    """Its methods raise `Refused` while the database is away. The work may still be done.

    `read` and `write` also refuse while it may not be this deployment's own.
    """

    def __init__(self, url: str) -> None:
        self.is_reachable = True
        self.store: Store | None = None
        """As it was last seen. None while it cannot be read."""
        self.refused_store: Store | None = None
        """As it was when Redis refused its claim."""
        self._is_open = asyncio.Event()
        self._engine = engine_for(url, connections=READERS + SESSIONS + 2)
        self._readers = _Threads(READERS, "reader")
        self._writer = _Threads(1, "writer")
        self._prober = _Threads(1, "prober")
        self._sessions = asyncio.Semaphore(SESSIONS)
        self._write_failure = ""

    @property
    def is_foreign(self) -> bool:
        return self.store is not None and self.store == self.refused_store

    async def open(self, for_migration: bool = False) -> None:
        """Only a migration may open an earlier release's archive. It marks the store itself."""

        def prepare() -> Store:
            dialect_of(self._engine).prepare(self._engine.url)
            self._migrate(for_migration)
            with self._reading() as connection:
                return identity.read(connection)

        try:
            store = await in_background_thread(prepare)
        except (exc.DBAPIError, sqlite3.Error, OSError) as error:
            where = self._engine.url.set(drivername=self._engine.name, query={})
            raise CannotStart(f"Cannot use the database {where}: {_cause(error)}.") from None
        if store.state is State.MIGRATING and not for_migration:
            raise unmigrated()
        self._note(store)

    async def read(
        self, work: Work[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """Each statement sees what was committed when it began."""
        await self._check_is_own()
        return await self.read_any_store(work, *args, **kwargs)

    async def write(
        self, work: Work[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """One transaction, and the only one that writes, among all replicas."""
        await self._check_is_own()
        return await self.write_any_store(work, *args, **kwargs)

    async def read_any_store(
        self, work: Work[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        def on_connection() -> Result:
            with self._reading() as connection:
                return work(connection, *args, **kwargs)

        with self._traced("read", work):
            return await self._readers.run(on_connection, _WORK_SECONDS)

    async def write_any_store(
        self, work: Work[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        def in_transaction() -> Result:
            with self._engine.begin() as connection:
                begin(connection, dialect_of(connection).begin_write)
                return work(connection, *args, **kwargs)

        try:
            with self._traced("write", work):
                result = await self._writer.run(in_transaction, _WORK_SECONDS)
        except Refused as refused:
            if refused.__cause__ and (cause := _cause(refused.__cause__)) != self._write_failure:
                self._write_failure = cause
                log.warning("the database refuses writes", cause=cause)
            raise
        self._write_failure = ""
        return result

    def _traced(self, operation: str, work: object) -> AbstractContextManager[None]:
        """It covers the wait for a connection too, and holds no statement."""
        function = getattr(work, "__qualname__", "")
        return traced_step(
            f"SQL {operation}", db_system_name=self._engine.name, code_function_name=function
        )

    @asynccontextmanager
    async def session(self) -> AsyncIterator[Session]:
        if self._sessions.locked():
            raise Refused(
                Reason.TOO_MANY_STREAMS,
                f"The database is busy with {SESSIONS} backups or restores. Try again after them.",
                retry_after=5,
            )
        await self._sessions.acquire()
        session = Session(self._engine)
        try:
            yield session
        finally:
            session.close(then=self._sessions.release)

    async def read_store(self) -> None:
        """Brings `store` up to date. The probe does so too, twice a second."""

        def read(may_be_empty: bool) -> Store:
            if may_be_empty:
                self._migrate()
            with self._reading() as connection:
                return identity.read(connection)

        try:
            self._note(await self._prober.run(partial(read, not self.store), _PROBE_SECONDS))
        except CannotStart as error:
            self._note(None)
            raise players_unavailable() from error
        except Refused:
            self._note(None)  # What answers next may be another database.
            raise

    async def keep_probing(self) -> None:
        """A probe also finds dead or read-only connections, which empties the pool of them."""

        def check_writable() -> None:
            with self._reading() as connection:
                # It locks no row, but only a server that takes writes allows it.
                connection.execute(select(head.c.position).where(false()).with_for_update())

        while True:
            try:
                await self.read_store()
                await self._prober.run(check_writable, _PROBE_SECONDS)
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

    async def _check_is_own(self) -> None:
        if self.store and self.store.state is State.NEW and not self.is_foreign:
            with suppress(TimeoutError):  # At its first start, the matchmaker is starting too.
                await asyncio.wait_for(self._is_open.wait(), _CLAIM_SECONDS)
        if self.is_foreign:
            raise wrong_store()
        if not self._is_open.is_set():
            raise players_unavailable()

    def _note(self, store: Store | None) -> None:
        self.store = store
        if store and store.state in (State.REPLACING, State.PAIRED):
            self._is_open.set()
        else:
            self._is_open.clear()

    def _migrate(self, takes_archive: bool = False) -> None:
        with self._engine.connect() as connection:
            migrate(connection, takes_archive)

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
            or getattr(error.orig, "sqlstate", None) in (_IDLE_TOO_LONG, _NO_SUCH_TABLE)
        )
    return isinstance(error, TimeoutError | exc.TimeoutError)


def _cause(error: BaseException) -> str:
    text = getattr(error, "strerror", None) or str(getattr(error, "orig", error))
    return text.partition("\n")[0].rstrip(".") or "it does not answer"
