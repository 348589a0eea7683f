"""Storing matches exactly once, and reading one."""

from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any

from sqlalchemy import BindParameter, Connection, bindparam, exists, select

from bura.internal.v1.archiving_pb2 import GetMatchResponse, RatingChanges
from bura.v1.standings_pb2 import FinishedMatch
from bura_archive.domain.matches import (
    HistoryKey,
    IncomingMatch,
    accounts_in,
    awaits_rating_changes,
    erase_names,
    history_pairs,
    is_scored,
    unpack_details,
)
from bura_archive.storage import deliveries
from bura_archive.storage.schema import (
    early_rating_changes,
    erased_accounts,
    head,
    history,
    match_details,
    matches,
)

_WITH_DETAILS = matches.join(match_details, match_details.c.position == matches.c.position)

_IDS: BindParameter[str] = bindparam("ids", expanding=True)
_ONE = (
    select(matches.c.summary, match_details.c.details)
    .select_from(_WITH_DETAILS)
    .where(matches.c.table_id == bindparam("id"))
)
_STORED = select(matches.c.table_id, matches.c.summary).where(matches.c.table_id.in_(_IDS))
_ERASED = select(erased_accounts.c.account_id).where(erased_accounts.c.account_id.in_(_IDS))
_TAKE_EARLY_CHANGES = (
    early_rating_changes.delete()
    .where(early_rating_changes.c.table_id.in_(_IDS))
    .returning(early_rating_changes.c.changes)
)
_ARCHIVED_MS = select(matches.c.archived_ms).where(matches.c.table_id == bindparam("id"))
_SETTLED = select(matches.c.table_id).where(
    matches.c.table_id.in_(_IDS),
    matches.c.archived_ms <= bindparam("by"),
    ~exists().where(
        early_rating_changes.c.table_id == matches.c.table_id,
        early_rating_changes.c.received_ms > bindparam("by"),
    ),
)
_ADVANCE_HEAD = (
    head.update().values(position=head.c.position + bindparam("count")).returning(head.c.position)
)


def get(connection: Connection, table_id: str) -> GetMatchResponse | None:
    row = connection.execute(_ONE, {"id": table_id}).first()
    return whole_match(row.summary, row.details) if row else None


def archived_ms(connection: Connection, table_id: str) -> int | None:
    return connection.execute(_ARCHIVED_MS, {"id": table_id}).scalar_one_or_none()


def whole_match(summary: bytes, details: bytes) -> GetMatchResponse:
    return GetMatchResponse(
        match=FinishedMatch.FromString(summary), details=unpack_details(details)
    )


def erased_among(connection: Connection, account_ids: Iterable[str]) -> set[str]:
    return set(connection.scalars(_ERASED, {"ids": list(account_ids)}))


def store(
    connection: Connection,
    arrivals: Sequence[IncomingMatch],
    webhook_ids: Sequence[str],
    now_ms: int,
) -> int:
    """Returns how many were new."""
    stored = _summaries(connection, (each.match.table.id for each in arrivals))
    new: dict[str, IncomingMatch] = {}
    for arrival in arrivals:
        table_id, changes = arrival.match.table.id, arrival.match.rating_changes
        if table_id in stored:
            _add_rating_changes(connection, stored[table_id], changes)
        elif table_id in new:
            _adopt(new[table_id].match, changes)
        else:  # A copy, since the arrival must be unchanged if this transaction is tried again.
            new[table_id] = arrival._replace(match=copy(arrival.match))
    if not new:
        return 0
    if rated := [table_id for table_id, each in new.items() if each.match.table.rated]:
        for packed in connection.scalars(_TAKE_EARLY_CHANGES, {"ids": rated}).all():
            early = RatingChanges.FromString(packed)
            _adopt(new[early.table_id].match, early.changes)
    last = connection.execute(_ADVANCE_HEAD, {"count": len(new)}).scalar_one()
    positioned = dict(enumerate(new.values(), last - len(new) + 1))
    _insert(connection, positioned, now_ms)
    news = {position: each.match for position, each in positioned.items() if each.is_news}
    deliveries.queue(connection, news, webhook_ids, now_ms)
    return len(new)


def store_rating_changes(
    connection: Connection, given: Sequence[RatingChanges], now_ms: int, window_ms: int
) -> list[str]:
    """Returns the tables whose match or changes have not been here for the window."""
    by_table = {each.table_id: each for each in given}
    stored = _summaries(connection, by_table)
    written = {
        table_id: each
        for table_id, each in by_table.items()
        if each.changes
        and (
            table_id not in stored
            or _add_rating_changes(connection, stored[table_id], each.changes)
        )
    }
    if written:
        connection.execute(_TAKE_EARLY_CHANGES, {"ids": list(written)}).all()
        rows = [
            {"table_id": table_id, "received_ms": now_ms, "changes": each.SerializeToString()}
            for table_id, each in written.items()
        ]
        connection.execute(early_rating_changes.insert(), rows)
    settled = connection.scalars(_SETTLED, {"ids": list(stored), "by": now_ms - window_ms}).all()
    if settled:
        connection.execute(_TAKE_EARLY_CHANGES, {"ids": settled}).all()
    return [table_id for table_id in by_table if table_id not in settled]


def history_rows(position: int, match: FinishedMatch) -> list[dict[str, Any]]:
    shared = HistoryKey.of(match)._asdict() | {
        "position": position,
        "variant": match.table.rules.variant,
        "is_rated": match.table.rated,
        "is_public": match.table.public,
        "is_scored": is_scored(match),
    }
    return [
        {"account_id": account_id, "opponent_id": opponent_id, **shared}
        for account_id, opponent_id in history_pairs(match)
    ]


def _insert(connection: Connection, arrivals: dict[int, IncomingMatch], now_ms: int) -> None:
    erased = erased_among(
        connection, {account for each in arrivals.values() for account in accounts_in(each.match)}
    )
    summaries, details, entries = [], [], []
    for position, each in arrivals.items():
        packed = erase_names(each.match, each.details, erased) or each.details
        details.append({"position": position, "details": packed})
        summaries.append(
            {
                "position": position,
                "table_id": each.match.table.id,
                "finished_ms": each.match.finished_at.ToMilliseconds(),
                "archived_ms": now_ms,
                "keep_until_ms": each.keep_until_ms,
                "is_result": each.is_result,
                "summary": each.match.SerializeToString(),
            }
        )
        entries += history_rows(position, each.match)
    for table, rows in ((matches, summaries), (match_details, details), (history, entries)):
        if rows:
            connection.execute(table.insert(), rows)


def _summaries(connection: Connection, table_ids: Iterable[str]) -> dict[str, FinishedMatch]:
    rows = connection.execute(_STORED, {"ids": list(table_ids)})
    return {table_id: FinishedMatch.FromString(summary) for table_id, summary in rows}


def _adopt(match: FinishedMatch, changes: Sequence[int]) -> bool:
    if is_needed := awaits_rating_changes(match) and len(changes) == len(match.table.players):
        match.rating_changes[:] = changes
    return is_needed


def _add_rating_changes(
    connection: Connection, match: FinishedMatch, changes: Sequence[int]
) -> bool:
    if is_needed := _adopt(match, changes):
        connection.execute(
            matches.update()
            .where(matches.c.table_id == match.table.id)
            .values(summary=match.SerializeToString())
        )
    return is_needed
