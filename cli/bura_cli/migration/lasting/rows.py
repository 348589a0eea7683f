"""Making SQL hold some rows. A repeat that changes nothing has verified them."""

from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any

from sqlalchemy import Column, Connection, Table, select

from bura_players.storage.dialects import dialect_of, upsert

Row = dict[str, Any]


def put(connection: Connection, table: Table, rows: Sequence[Row]) -> int:
    """Returns how many were missing or different."""
    if not rows:
        return 0
    columns, keys = table.c.keys(), list(table.primary_key)
    values_of, key_of = itemgetter(*columns), itemgetter(*(columns.index(c.name) for c in keys))
    wanted = {key_of(values): values for values in map(values_of, rows)}
    query = select(table).where(keys[0].in_({row[keys[0].name] for row in rows}))
    stored = {key_of(values): values for values in map(tuple, connection.execute(query).all())}
    missing = [values for key, values in wanted.items() if key not in stored]
    different = [values for key, values in wanted.items() if stored.get(key, values) != values]
    if missing:
        dialect_of(connection).bulk_insert(connection, table, columns, missing)
    upsert(connection, table, [dict(zip(columns, values, strict=True)) for values in different])
    return len(missing) + len(different)


def present(connection: Connection, column: Column[Any], values: Iterable[Any]) -> set[Any]:
    return set(connection.scalars(select(column).where(column.in_(set(values)))))
