"""Making SQL hold some rows. A repeat that changes nothing has verified them."""

from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any

from sqlalchemy import ARRAY, Column, ColumnElement, Connection, Table, Text, any_, literal, select

from bura_players.storage.dialects import dialect_of, upsert

Row = dict[str, Any]


def among(
    connection: Connection, column: Column[Any], values: Iterable[Any]
) -> ColumnElement[bool]:
    """With a parameter for each value, most of the time would go on building the statement."""
    distinct = list(set(values))
    if connection.dialect.name == "postgresql" and distinct and isinstance(distinct[0], str):
        return column == any_(literal(distinct, ARRAY(Text)))
    return column.in_(distinct)


def put(connection: Connection, table: Table, rows: Sequence[Row]) -> int:
    """Returns how many were missing or different."""
    if not rows:
        return 0
    columns, keys = table.c.keys(), list(table.primary_key)
    values_of, key_of = itemgetter(*columns), itemgetter(*(columns.index(c.name) for c in keys))
    wanted = {key_of(values): values for values in map(values_of, rows)}
    query = select(table).where(among(connection, keys[0], (row[keys[0].name] for row in rows)))
    stored = {key_of(values): values for values in map(tuple, connection.execute(query).all())}
    missing = [values for key, values in wanted.items() if key not in stored]
    different = [values for key, values in wanted.items() if stored.get(key, values) != values]
    if missing:
        dialect_of(connection).bulk_insert(connection, table, columns, missing)
    upsert(connection, table, [dict(zip(columns, values, strict=True)) for values in different])
    return len(missing) + len(different)


def present(connection: Connection, column: Column[Any], values: Iterable[Any]) -> set[Any]:
    return set(connection.scalars(select(column).where(among(connection, column, values))))
