"""The tables that a restore fills beside the live ones. Their names have a prefix."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from sqlalchemy import Column, Connection, MetaData, Table, event
from sqlalchemy.sql.elements import quoted_name

from bura_players.storage.schema.base import Id

PREFIX = "staged_"

_metadata = MetaData()

to_merge = Table(f"{PREFIX}to_merge", _metadata, Column("account_id", Id, primary_key=True))
"""The accounts about which the live tables may know something that the staged ones do not."""


@cache
def staged(table: Table) -> Table:
    copy = table.to_metadata(_metadata, name=PREFIX + table.name)
    for index in copy.indexes:
        index.name = quoted_name(f"{PREFIX}{index.name}", None)
    return copy


@contextmanager
def on_staged_tables(connection: Connection) -> Iterator[None]:
    """Points the service's ordinary code at them, so that erasing, say, is written only once.

    SQLAlchemy can redirect a table only to another schema, and SQLite cannot move a table between
    schemas. So the schema's name is made a prefix on the way out.
    """
    connection.execution_options(schema_translate_map={None: PREFIX})
    event.listen(connection, "before_cursor_execute", _schema_as_prefix, retval=True)
    try:
        yield
    finally:
        event.remove(connection, "before_cursor_execute", _schema_as_prefix)
        connection.execution_options(schema_translate_map=None)


def _schema_as_prefix(
    _: object, __: object, statement: str, parameters: Any, *___: object
) -> tuple[str, Any]:
    return statement.replace(f"{PREFIX}.", PREFIX), parameters
