"""What differs between PostgreSQL and SQLite, but for a restore's swap.

Connections are in autocommit mode, and a transaction begins with one of the statements here.
"""

import fcntl
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from sqlalchemy import URL, Connection, Engine, Insert, Table, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.engine import ExceptionContext

LOCK_SECONDS = 3
LOAD_IDLE_SECONDS = 600
_READ_ONLY = "25006"
"""What PostgreSQL calls a write to a standby."""
_MIGRATION_LOCK = int.from_bytes(b"bura")
_PLAIN_COMMAND = {"no_parameters": True}


class Dialect(Protocol):
    begin_read: str
    begin_write: str
    """Waits for every other writer, so that rows are committed in the order of their positions."""
    begin_snapshot: str
    begin_migration: str
    size_query: str

    def connector(self) -> Callable[..., Any]:
        """For one engine, in place of the driver's `connect`."""

    def prepare(self, url: URL) -> None:
        """Before the first connection."""

    def bulk_insert(
        self, connection: Connection, table: Table, columns: Sequence[str], rows: Sequence[Any]
    ) -> None: ...


class PostgreSql:
    """Nothing outlasts a transaction, neither a setting nor a prepared statement: a pooler such as
    PgBouncer may give the next one another session, and this session to another program."""

    _settings = (
        f"SET LOCAL lock_timeout = '{LOCK_SECONDS}s'; "
        "SET LOCAL statement_timeout = '60s'; "
        # A replica that freezes while it holds the write lock must not stop the others.
        "SET LOCAL idle_in_transaction_session_timeout = '10s'; "
        # With a sort allowed, stale statistics turn a page of history into a scan of all of it.
        "SET LOCAL enable_sort = off; "
        "SET LOCAL jit = off"
    )
    _patient = (
        "SET LOCAL statement_timeout = 0; "
        f"SET LOCAL idle_in_transaction_session_timeout = '{LOAD_IDLE_SECONDS}s'"
    )
    begin_read = f"BEGIN ISOLATION LEVEL READ COMMITTED; {_settings}"
    begin_write = f"{begin_read}; SELECT 1 FROM head FOR UPDATE"
    begin_snapshot = f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {_settings}; {_patient}"
    begin_migration = (
        f"{begin_read}; {_patient}; SET LOCAL lock_timeout = 0; "
        f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"
    )
    size_query = "SELECT pg_database_size(current_database())"

    def connector(self) -> Callable[..., Any]:
        from bura_players.storage.primary import PrimaryFinder  # SQLite's hosts load no psycopg.

        return PrimaryFinder().connect

    def prepare(self, url: URL) -> None:
        """The operator makes the database."""

    def bulk_insert(
        self, connection: Connection, table: Table, columns: Sequence[str], rows: Sequence[Any]
    ) -> None:
        names = ", ".join(f'"{table.c[name].name}"' for name in columns)
        cursor: Any = connection.connection.cursor()
        with cursor, cursor.copy(f'COPY "{table.name}" ({names}) FROM STDIN') as copy:
            for row in rows:
                copy.write_row(row)


class Sqlite:
    _session_setup = (
        "PRAGMA synchronous = FULL",
        "PRAGMA secure_delete = ON",  # Or an erased name would stay in the file's free space.
        "PRAGMA journal_size_limit = 67108864",
    )
    begin_write = begin_migration = "BEGIN IMMEDIATE"
    begin_read = ""
    begin_snapshot = "BEGIN"
    size_query = "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()"

    def connector(self) -> Callable[..., Any]:
        def connect(file: str, **options: Any) -> Any:
            connection = sqlite3.connect(file, timeout=LOCK_SECONDS, **options)
            for statement in self._session_setup:
                connection.execute(statement)
            return connection

        return connect

    def prepare(self, url: URL) -> None:
        """Makes the file private, and lets readers work beside a writer."""
        path = Path(url.database or "")
        (lock_file := Path(f"{path}.lock")).touch(mode=0o600)
        with lock_file.open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # SQLite does not wait for a rival change of mode.
            if not path.exists():
                path.touch(mode=0o600)
            with closing(sqlite3.connect(path)) as connection:
                connection.execute("PRAGMA journal_mode = WAL")

    def bulk_insert(
        self, connection: Connection, table: Table, columns: Sequence[str], rows: Sequence[Any]
    ) -> None:
        connection.execute(table.insert(), [dict(zip(columns, row, strict=True)) for row in rows])


_DIALECTS: dict[str, Dialect] = {"postgresql": PostgreSql(), "sqlite": Sqlite()}


def dialect_of(database: Connection | Engine) -> Dialect:
    return _DIALECTS[database.dialect.name]


def begin(connection: Connection, statement: str) -> None:
    if statement:
        connection.exec_driver_sql(statement, execution_options=_PLAIN_COMMAND)


def upsert(
    connection: Connection, table: Table, rows: Sequence[dict[str, Any]], adding: bool = False
) -> None:
    """A row that is there already takes the new values, or with `adding` has them added to it."""
    if rows:
        connection.execute(_upsert(connection.dialect.name, table, adding), rows)


@cache
def _upsert(dialect: str, table: Table, adding: bool) -> Insert:
    insert = postgresql.insert(table) if dialect == "postgresql" else sqlite.insert(table)
    values = {
        column: column + insert.excluded[column.name] if adding else insert.excluded[column.name]
        for column in table.c
        if not column.primary_key
    }
    if not values:
        return insert.on_conflict_do_nothing()
    return insert.on_conflict_do_update(index_elements=table.primary_key, set_=values)


def engine_for(url: str, connections: int) -> Engine:
    parsed = make_url(url)
    connect = _DIALECTS[parsed.get_backend_name()].connector()
    engine = create_engine(
        parsed,
        isolation_level="AUTOCOMMIT",
        hide_parameters=True,
        pool_size=connections,
        max_overflow=0,
        pool_use_lifo=True,
    )

    @event.listens_for(engine, "do_connect")
    def open_connection(_: object, __: object, args: list[Any], options: dict[str, Any]) -> Any:
        return connect(*args, **options)

    @event.listens_for(engine, "handle_error")
    def leave_a_demoted_server(failure: ExceptionContext) -> None:
        if getattr(failure.original_exception, "sqlstate", None) == _READ_ONLY:
            failure.is_disconnect = True  # This empties the pool.

    return engine
