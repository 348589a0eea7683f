"""The webhooks' outbox: a row for each match and address, written with the match."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, Select, func, or_, select

from bura.v1 import archive_pb2
from bura.v1.standings_pb2 import FinishedMatch
from bura_players.matches.reading import with_present_names
from bura_players.storage.schema.matches import match_details, matches
from bura_players.storage.schema.matches import webhook_deliveries as deliveries
from bura_players.times import timestamp

_FAILURES_SHOWN = 10
_BATCH_SIZE = 200


class Delivery(NamedTuple):
    position: int
    failures: int
    match: FinishedMatch
    details: bytes


class Failure(NamedTuple):
    error: str
    failed_ms: int
    due_ms: int | None
    """None abandons the delivery."""


def queue(
    connection: Connection, positions: Sequence[int], webhook_ids: Sequence[str], now_ms: int
) -> None:
    rows = [
        {"position": position, "webhook_id": webhook_id, "due_ms": now_ms}
        for position in positions
        for webhook_id in webhook_ids
    ]
    if rows:
        shared = {"queued_ms": now_ms, "failures": 0, "queued_for": " ".join(webhook_ids)}
        connection.execute(deliveries.insert().values(shared), rows)


def stranded(connection: Connection, webhook_ids: Sequence[str]) -> Sequence[int]:
    """Some matches that await an address that has gone, and were never queued for one of these."""
    return connection.scalars(_stranded(webhook_ids).limit(_BATCH_SIZE)).all()


def hand_over(
    connection: Connection, positions: Sequence[int], webhook_ids: Sequence[str], now_ms: int
) -> int:
    """Queues them for each address that is new to them, in place of those that have gone."""
    still = _stranded(webhook_ids).where(deliveries.c.position.in_(positions))
    chosen = deliveries.c.position.in_(connection.scalars(still).all())
    rows = connection.execute(select(deliveries).where(chosen)).all()
    queued = {(row.position, row.webhook_id) for row in rows}
    queued |= {(row.position, each) for row in rows for each in (row.queued_for or "").split()}
    new = [
        {"position": position, "webhook_id": webhook_id, "queued_ms": queued_ms}
        for position, queued_ms in {row.position: row.queued_ms for row in rows}.items()
        for webhook_id in webhook_ids
        if (position, webhook_id) not in queued
    ]
    connection.execute(
        deliveries.delete().where(chosen, deliveries.c.webhook_id.not_in(webhook_ids))
    )
    if new:
        connection.execute(deliveries.insert().values(due_ms=now_ms, failures=0), new)
    connection.execute(deliveries.update().where(chosen).values(queued_for=" ".join(webhook_ids)))
    return len(new)


def _stranded(webhook_ids: Sequence[str]) -> Select[int]:
    queued_for = func.coalesce(deliveries.c.queued_for, "")
    return select(deliveries.c.position).where(
        deliveries.c.webhook_id.not_in(webhook_ids),
        or_(*(~queued_for.contains(each) for each in webhook_ids)),
    )


def due(connection: Connection, webhook_id: str, now_ms: int, most: int) -> Sequence[int]:
    query = select(deliveries.c.position).where(
        deliveries.c.webhook_id == webhook_id, deliveries.c.due_ms <= now_ms
    )
    return connection.scalars(query.order_by(deliveries.c.due_ms).limit(most)).all()


def lease(
    connection: Connection, webhook_id: str, now_ms: int, until_ms: int, most: int
) -> list[Delivery]:
    """Hides some due deliveries from other replicas. They fall due again if this one dies."""
    positions = due(connection, webhook_id, now_ms, most)
    chosen = deliveries.c.webhook_id == webhook_id, deliveries.c.position.in_(positions)
    connection.execute(deliveries.update().where(*chosen).values(due_ms=until_ms))
    query = (
        select(
            deliveries.c.position, deliveries.c.failures, matches.c.summary, match_details.c.details
        )
        .join_from(deliveries, matches, matches.c.position == deliveries.c.position)
        .join(match_details, match_details.c.position == deliveries.c.position)
    )
    rows = connection.execute(query.where(*chosen)).all()
    found = zip(rows, with_present_names(connection, rows), strict=True)
    return [Delivery(row.position, row.failures, *stored) for row, stored in found]


def settle(
    connection: Connection,
    webhook_id: str,
    leased_until_ms: int,
    outcomes: Mapping[int, Failure | None],
) -> None:
    """Leaves alone a row that a retry, a restore or another replica has changed since its lease."""
    for position, failure in outcomes.items():
        chosen = (
            deliveries.c.webhook_id == webhook_id,
            deliveries.c.position == position,
            deliveries.c.due_ms == leased_until_ms,
        )
        if failure:
            counted = deliveries.update().values(failures=deliveries.c.failures + 1)
            connection.execute(counted.where(*chosen).values(failure._asdict()))
        else:
            connection.execute(deliveries.delete().where(*chosen))


def retry_all(connection: Connection, webhook_ids: Sequence[str], now_ms: int) -> int:
    chosen = deliveries.update().where(deliveries.c.webhook_id.in_(webhook_ids))
    return connection.execute(chosen.values(due_ms=now_ms, failures=0)).rowcount


def standings(connection: Connection) -> dict[str, archive_pb2.Webhook]:
    """Of each webhook that has deliveries."""
    is_waiting = deliveries.c.due_ms.is_not(None)
    query = select(
        deliveries.c.webhook_id,
        func.count(),
        func.count(deliveries.c.due_ms),
        func.min(deliveries.c.queued_ms).filter(is_waiting),
    ).group_by(deliveries.c.webhook_id)
    return {
        webhook_id: archive_pb2.Webhook(
            id=webhook_id,
            waiting=waiting,
            abandoned=count - waiting,
            waiting_since=timestamp(oldest_ms) if waiting else None,
        )
        for webhook_id, count, waiting, oldest_ms in connection.execute(query)
    }


def latest_failures(connection: Connection, webhook_id: str) -> list[archive_pb2.WebhookFailure]:
    table_id = select(matches.c.table_id).where(matches.c.position == deliveries.c.position)
    query = (
        select(deliveries, table_id.label("table_id"))
        .where(deliveries.c.webhook_id == webhook_id, deliveries.c.failures > 0)
        .order_by(deliveries.c.failed_ms.desc())
        .limit(_FAILURES_SHOWN)
    )
    return [
        archive_pb2.WebhookFailure(
            table_id=row.table_id,
            attempts=row.failures,
            failed_at=timestamp(row.failed_ms),
            error=row.error,
            next_attempt_at=timestamp(row.due_ms) if row.due_ms else None,
        )
        for row in connection.execute(query)
    ]
