"""The matches that wait to be screened."""

from sqlalchemy import Connection, func, select

from bura.internal.v1.screening_pb2 import LeaseMatchResponse
from bura_players.matches import store
from bura_players.storage.schema.fair_play import unscreened_matches
from bura_players.storage.schema.matches import matches
from bura_players.times import now_ms

KEPT_DAYS = 7
"""For a match that no coach has got to."""

_LEASE_MS = 600_000


def length(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(unscreened_matches)).scalar_one()


def next_due(connection: Connection) -> int | None:
    column = unscreened_matches.c
    due = select(column.position).where(column.due_ms <= now_ms())
    return connection.scalars(due.order_by(column.due_ms).limit(1)).first()


def lease(connection: Connection) -> LeaseMatchResponse:
    if (position := next_due(connection)) is None:
        return LeaseMatchResponse()
    leased = unscreened_matches.update().filter_by(position=position)
    connection.execute(leased.values(due_ms=now_ms() + _LEASE_MS))
    table_id = connection.scalar(select(matches.c.table_id).filter_by(position=position))
    if table_id and (found := store.get(connection, table_id)):
        return LeaseMatchResponse(table_id=table_id, record_json=found.details.record_json)
    take(connection, position)
    return LeaseMatchResponse()


def take(connection: Connection, position: int) -> bool:
    """Returns whether it was still waiting."""
    return bool(
        connection.execute(unscreened_matches.delete().filter_by(position=position)).rowcount
    )
