"""Making staged tables, swapping them in and clearing up, in each database's own way.

Afterwards every table, index and constraint has the name that the migrations gave it.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, Protocol

from sqlalchemy import Column, Connection, Table, exc, inspect
from sqlalchemy.schema import CreateIndex, CreateTable

from bura_players.backups.staging import PREFIX, staged, to_merge
from bura_players.storage.dialects import begin, dialect_of
from bura_serving.refusals import Reason, Refused

_RETIRED = f"{PREFIX}retired_"
_ROWS_A_DELETION = 2000
_LOCK_NOT_AVAILABLE, _DEADLOCK, _HAS_DEPENDENTS = "55P03", "40P01", "2BP01"


class TableSwap(Protocol):
    def keep_in_place(self, connection: Connection, names: Iterable[str]) -> None:
        """For a snapshot, before its first query."""

    def begin_altering(self, connection: Connection, names: Iterable[str]) -> None:
        """Takes the write lock, for a transaction that changes those tables and staged ones."""

    def begin_indexing(self, connection: Connection) -> None: ...

    def create(self, connection: Connection, table: Table) -> None:
        """Without the indexes, which are quicker to make when the rows are there."""

    def indexing(self, table: Table) -> list[CreateIndex | str]:
        """The statements that make a loaded table ready."""

    def watch(self, connection: Connection, columns: Sequence[Column[Any]]) -> None:
        """From now on, whichever replica changes a row puts that column's value in `to_merge`."""

    def swap(self, connection: Connection, tables: Collection[Table]) -> None: ...

    def clear_some(self, connection: Connection) -> bool:
        """A little of what a restore has left. Returns whether it is all gone."""


class PostgreSql:
    def keep_in_place(self, connection: Connection, names: Iterable[str]) -> None:
        _run(connection, f"LOCK TABLE {_listed(names)} IN ACCESS SHARE MODE")

    def begin_altering(self, connection: Connection, names: Iterable[str]) -> None:
        begin(connection, dialect_of(connection).begin_read)
        # This lock stops nobody but autovacuum, which takes a second to give way.
        everything = _listed([*names, *_leftovers(connection)])
        _run(connection, f"LOCK TABLE {everything} IN SHARE UPDATE EXCLUSIVE MODE")
        _run(connection, "SELECT 1 FROM head FOR UPDATE")
        # Readers queue behind a wait for a table, so it is better to try again later.
        _run(connection, "SET LOCAL lock_timeout = '200ms'")

    def begin_indexing(self, connection: Connection) -> None:
        begin(connection, dialect_of(connection).begin_read)
        _run(connection, "SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = '60s'")

    def create(self, connection: Connection, table: Table) -> None:
        connection.execute(CreateTable(table))
        _run(connection, f'ALTER TABLE "{table.name}" DROP CONSTRAINT "{table.name}_pkey"')

    def indexing(self, table: Table) -> list[CreateIndex | str]:
        key = f"PRIMARY KEY ({_listed(table.primary_key.columns.keys())})"
        if included := table.primary_key.dialect_options["postgresql"]["include"]:
            key += f" INCLUDE ({_listed(included)})"
        return [
            f'ALTER TABLE "{table.name}" ADD {key}',
            *map(CreateIndex, table.indexes),
            f'ANALYZE "{table.name}"',
        ]

    def watch(self, connection: Connection, columns: Sequence[Column[Any]]) -> None:
        _run(
            connection,
            f"CREATE FUNCTION {PREFIX}watch() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
            f"INSERT INTO {to_merge.name} VALUES (to_jsonb(coalesce(NEW, OLD)) ->> TG_ARGV[0]) "
            "ON CONFLICT DO NOTHING; RETURN NULL; END $$",
        )
        for column in columns:
            _run(
                connection,
                f"CREATE TRIGGER {PREFIX}watch AFTER INSERT OR UPDATE OR DELETE "
                f'ON "{column.table.name}" '
                f"FOR EACH ROW EXECUTE FUNCTION {PREFIX}watch('{column.name}')",
            )

    def swap(self, connection: Connection, tables: Collection[Table]) -> None:
        names = [table.name for table in tables]
        grants = connection.exec_driver_sql(_GRANTS, {"names": names}).scalars().all()
        try:
            _run(connection, f"DROP TABLE {_listed(names)}")
        except exc.DBAPIError as error:
            cause: Any = error.orig
            if cause.sqlstate != _HAS_DEPENDENTS:
                raise
            what = cause.diag.message_detail.partition("\n")[0]
            sentence = f"A restore replaces tables, and {what}. Drop that, and make it again after."
            raise Refused(Reason.ARCHIVE_NOT_EMPTY, sentence) from None
        renames = [f'ALTER TABLE "{PREFIX}{name}" RENAME TO "{name}"' for name in names]
        _run(connection, "; ".join([*renames, *grants]))
        found = connection.exec_driver_sql(_STAGED_NAMES, {"names": names, "prefix": PREFIX})
        _run(connection, "; ".join(found.scalars()))

    def clear_some(self, connection: Connection) -> bool:
        _run(connection, f"DROP FUNCTION IF EXISTS {PREFIX}watch() CASCADE")
        if names := _leftovers(connection):
            _run(connection, f"DROP TABLE {_listed(names)}")
        return True


_GRANTS = """
SELECT format('GRANT %%s ON %%I TO %%s%%s', privilege_type, relname,
    CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
    CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END)
FROM pg_class, aclexplode(relacl) WHERE oid = ANY(%(names)s::text[]::regclass[])
"""
"""What the host has let other roles do, such as read for reports."""

_STAGED_NAMES = """
SELECT format(statement, name, substr(name, length(%(prefix)s) + 1), owner::regclass) FROM (
    SELECT 'ALTER INDEX %%I RENAME TO %%I', relname::text, indrelid
    FROM pg_index JOIN pg_class ON oid = indexrelid
    UNION ALL
    SELECT 'ALTER TABLE %%3$s RENAME CONSTRAINT %%1$I TO %%2$I', conname::text, conrelid
    FROM pg_constraint WHERE conindid = 0
) AS named (statement, name, owner)
WHERE owner = ANY(%(names)s::text[]::regclass[]) AND starts_with(name, %(prefix)s)
"""
"""A constraint that has an index is renamed with it."""


class Sqlite:
    def keep_in_place(self, connection: Connection, names: Iterable[str]) -> None:
        """Its snapshot includes the schema."""

    def begin_altering(self, connection: Connection, names: Iterable[str]) -> None:
        self.begin_indexing(connection)

    def begin_indexing(self, connection: Connection) -> None:
        begin(connection, dialect_of(connection).begin_write)

    def create(self, connection: Connection, table: Table) -> None:
        connection.execute(CreateTable(table))

    def indexing(self, table: Table) -> list[CreateIndex | str]:
        return list(map(CreateIndex, table.indexes))

    def watch(self, connection: Connection, columns: Sequence[Column[Any]]) -> None:
        for column in columns:
            for change, row in (("INSERT", "NEW"), ("UPDATE", "NEW"), ("DELETE", "OLD")):
                _run(
                    connection,
                    f"CREATE TRIGGER {PREFIX}watch_{column.table.name}_{change} "
                    f'AFTER {change} ON "{column.table.name}" BEGIN INSERT INTO {to_merge.name} '
                    f'VALUES ({row}."{column.name}") ON CONFLICT DO NOTHING; END',
                )

    def swap(self, connection: Connection, tables: Collection[Table]) -> None:
        """The old tables are only renamed, since dropping one overwrites each of its pages."""
        self._unwatch(connection)
        # There is no ALTER INDEX. This is SQLite's procedure for changes that move no data.
        version = connection.exec_driver_sql("PRAGMA schema_version").scalar_one()
        _run(connection, "PRAGMA writable_schema = ON")
        for name in (index.name for table in tables for index in table.indexes):
            for renaming in ((name, f"{_RETIRED}{name}"), (f"{PREFIX}{name}", name)):
                connection.exec_driver_sql(
                    "UPDATE sqlite_schema SET name = ?2, "
                    "sql = replace(sql, ' ' || ?1 || ' ON ', ' ' || ?2 || ' ON ') WHERE name = ?1",
                    renaming,
                )
        _run(connection, f"PRAGMA schema_version = {version + 1}")
        _run(connection, "PRAGMA writable_schema = RESET")
        _run(connection, "PRAGMA legacy_alter_table = ON")  # A host's views stay with the name.
        for table in tables:
            _run(connection, f'ALTER TABLE "{table.name}" RENAME TO "{_RETIRED}{table.name}"')
            _run(connection, f'ALTER TABLE "{staged(table).name}" RENAME TO "{table.name}"')

    def clear_some(self, connection: Connection) -> bool:
        self._unwatch(connection)
        if not (names := _leftovers(connection)):
            return True
        name, schema = names[0], inspect(connection)
        if indexes := schema.get_indexes(name):
            _run(connection, f'DROP INDEX "{indexes[0]["name"]}"')
            return False
        key = _listed(schema.get_pk_constraint(name)["constrained_columns"])
        some = f'SELECT {key} FROM "{name}" LIMIT {_ROWS_A_DELETION}'
        deleted = connection.exec_driver_sql(f'DELETE FROM "{name}" WHERE ({key}) IN ({some})')
        if deleted.rowcount < _ROWS_A_DELETION:
            _run(connection, f'DROP TABLE "{name}"')
        return False

    def _unwatch(self, connection: Connection) -> None:
        query = f"SELECT name FROM sqlite_schema WHERE type = 'trigger' AND name GLOB '{PREFIX}*'"
        for name in connection.exec_driver_sql(query).scalars().all():
            _run(connection, f'DROP TRIGGER "{name}"')


_SWAPS: dict[str, TableSwap] = {"postgresql": PostgreSql(), "sqlite": Sqlite()}


def swap_of(connection: Connection) -> TableSwap:
    return _SWAPS[connection.dialect.name]


def is_lock_failure(error: exc.DBAPIError) -> bool:
    return getattr(error.orig, "sqlstate", None) in (_LOCK_NOT_AVAILABLE, _DEADLOCK) or (
        getattr(error.orig, "sqlite_errorname", None) == "SQLITE_BUSY"
    )


def _leftovers(connection: Connection) -> list[str]:
    """By name, since an earlier release may have left them."""
    return [name for name in inspect(connection).get_table_names() if name.startswith(PREFIX)]


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def _run(connection: Connection, statements: str) -> None:
    connection.exec_driver_sql(statements, execution_options={"no_parameters": True})
