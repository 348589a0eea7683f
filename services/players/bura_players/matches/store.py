"""Storing a match exactly once, with its histories, ratings and webhooks, and reading one."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from typing import Any, NamedTuple

from sqlalchemy import BindParameter, Connection, bindparam, select, union_all

from bura.internal.v1.archiving_pb2 import GetMatchResponse
from bura.v1.standings_pb2 import FinishedMatch
from bura_players.accounts.erased import erased_among
from bura_players.matches import deliveries
from bura_players.matches.match import (
    NO_RECORD,
    HistoryKey,
    IncomingMatch,
    accounts_in,
    erase_names,
    history_pairs,
    is_contested,
    is_scored,
    unpack_details,
)
from bura_players.matches.reading import with_present_names
from bura_players.ratings import standings
from bura_players.stats import counts
from bura_players.storage.dialects import upsert
from bura_players.storage.schema.fair_play import unscreened_matches
from bura_players.storage.schema.matches import history, match_details, matches, pruned_matches
from bura_players.storage.schema.store import head
from bura_players.times import DAY_MS

_QUESTIONS_MS = 3000
"""By then every coach has sent what it was asked during a match."""
_IDS: BindParameter[str] = bindparam("ids", expanding=True)
_ONE = (
    select(matches.c.summary, match_details.c.details)
    .join_from(matches, match_details, match_details.c.position == matches.c.position)
    .where(matches.c.table_id == bindparam("id"))
)
_SEEN = union_all(
    *(
        select(each.c.table_id).where(each.c.table_id.in_(_IDS))
        for each in (matches, pruned_matches)
    )
)
_KEPT, _PRUNED = (
    select(each).where(each.c.table_id == bindparam("id")) for each in (matches, pruned_matches)
)
_ADVANCE_HEAD = (
    head.update().values(position=head.c.position + bindparam("count")).returning(head.c.position)
)


class Receipt(NamedTuple):
    archived_ms: int
    erased_ids: set[str]


class Stored(NamedTuple):
    new: int
    erased_ids: set[str]
    """Of those matches' accounts."""


def get(connection: Connection, table_id: str) -> GetMatchResponse | None:
    if not (found := connection.execute(_ONE, {"id": table_id}).all()):
        return None
    [(match, details)] = with_present_names(connection, found)
    whole = GetMatchResponse(match=match, details=unpack_details(details))
    return None if whole.details.record_json == NO_RECORD else whole


def receipt(connection: Connection, table_id: str) -> Receipt | None:
    if row := connection.execute(_KEPT, {"id": table_id}).first():
        seated = accounts_in(FinishedMatch.FromString(row.summary))
        return Receipt(row.archived_ms, erased_among(connection, seated))
    row = connection.execute(_PRUNED, {"id": table_id}).first()
    return Receipt(row.archived_ms, set()) if row else None


def store(
    connection: Connection,
    arrivals: Sequence[IncomingMatch],
    webhook_ids: Sequence[str],
    now_ms: int,
) -> Stored:
    # Copies, since an arrival must be unchanged if this transaction is tried again.
    new = {each.match.table.id: each._replace(match=copy(each.match)) for each in arrivals}
    erased = erased_among(
        connection, {account for each in arrivals for account in accounts_in(each.match)}
    )
    for table_id in connection.scalars(_SEEN, {"ids": list(new)}).all():
        new.pop(table_id, None)
    if new:
        standings.count(connection, [each.match for each in new.values() if each.is_to_count])
        last = connection.execute(_ADVANCE_HEAD, {"count": len(new)}).scalar_one()
        positioned = dict(enumerate(new.values(), last - len(new) + 1))
        _insert(connection, positioned, erased, now_ms)
        counted = {at: each.match for at, each in positioned.items() if each.is_to_count}
        _count_and_queue(connection, counted)
        news = [position for position, each in positioned.items() if each.is_news]
        deliveries.queue(connection, news, webhook_ids, now_ms)
    return Stored(len(new), erased)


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


def _count_and_queue(connection: Connection, new: dict[int, FinishedMatch]) -> None:
    days = (
        (each.finished_at.ToMilliseconds() // DAY_MS, counts.matches_of(each.table.rules.variant))
        for each in new.values()
    )
    counts.add(connection, Counter(days))
    contested = [
        {"position": at, "due_ms": each.finished_at.ToMilliseconds() + _QUESTIONS_MS}
        for at, each in new.items()
        if is_contested(each)
    ]
    upsert(connection, unscreened_matches, contested)


def _insert(
    connection: Connection, arrivals: dict[int, IncomingMatch], erased: set[str], now_ms: int
) -> None:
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
