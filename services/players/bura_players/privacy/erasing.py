"""The steps of erasing an account from the database. Each is one transaction."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from bura.internal.v1.feed_pb2 import Change, Revocation
from bura.v1.standings_pb2 import FinishedMatch
from bura_players.accounts import rows as accounts
from bura_players.contacts import relations
from bura_players.feed import changes
from bura_players.matches import history
from bura_players.matches.match import HistoryKey, erase_names
from bura_players.moderation import audit, reports
from bura_players.ratings import standings
from bura_players.storage.dialects import upsert
from bura_players.storage.schema.accounts import (
    accepted_terms,
    erased_accounts,
    faces,
    sign_in_links,
)
from bura_players.storage.schema.fair_play import coach_questions, screening_scores, screenings
from bura_players.storage.schema.matches import history as history_entries
from bura_players.storage.schema.matches import match_details, matches, shares
from bura_players.storage.schema.moderation import account_links, notices, sanctions, staff
from bura_players.storage.schema.restores import dropped_accounts
from bura_players.storage.schema.stats import active_days
from bura_players.storage.schema.tournaments import scheduled_entries
from bura_players.storage.schema.trainer import progress, puzzle_entries, puzzle_ratings
from bura_players.times import DAY_MS
from bura_players.tournaments import disqualified
from bura_serving.auth.revocations import KEEP_SECONDS

_ONLY_ABOUT_ONE = (
    *(progress, puzzle_entries, puzzle_ratings, scheduled_entries, shares, faces, active_days),
    *(staff, sanctions, notices, account_links, screenings, screening_scores, coach_questions),
    *(accepted_terms, sign_in_links),
)
_BATCH_SIZE = 50
_RECENT_MATCHES = 200
_LAST_GENERATION = 2**32 - 1


class Erasing(NamedTuple):
    account_id: str
    erased_ms: int
    has_lapsed: bool
    table_ids: list[str]
    """Those that may still hold its name."""


def revocation_of(account_id: str) -> Revocation:
    return Revocation(
        account_id=account_id, generation=_LAST_GENERATION, deleted=True, keep_seconds=KEEP_SECONDS
    )


def begin(connection: Connection, account_id: str, now: int, has_lapsed: bool = False) -> Erasing:
    """The account is gone, and no answer has its name. Its standings stay, off the leaderboards,
    until its last matches have been rated."""
    disqualified.keep_if_banned(connection, account_id)
    accounts.delete(connection, account_id)
    connection.execute(dropped_accounts.delete().where(dropped_accounts.c.id == account_id))
    standings.unlist(connection, account_id)
    relations.delete(connection, account_id)
    reports.erase(connection, account_id)
    audit.erase_details(connection, account_id)
    for table in _ONLY_ABOUT_ONE:
        connection.execute(table.delete().where(table.c.account_id == account_id))
    table_ids = set[str]()
    if not has_lapsed:  # A lapsed guest's tokens and tables ended long ago.
        changes.append(connection, [Change(revocation=revocation_of(account_id))])
        earlier = select(erased_accounts.c.table_ids).where(_is_of(account_id))
        table_ids = {*(connection.scalar(earlier) or "").split()}
        table_ids |= _recent_tables(connection, account_id, now)
    row = {"account_id": account_id, "resume_from": b"", "due_ms": now, "erased_ms": now}
    upsert(
        connection,
        erased_accounts,
        [row | {"has_lapsed": has_lapsed, "table_ids": " ".join(table_ids)}],
    )
    return Erasing(account_id, now, has_lapsed, sorted(table_ids))


def lapse_some(connection: Connection, now: int, most: int) -> int:
    """Begins with guests that have expired, and finishes with those that played little."""
    expired = accounts.expired(connection, most)
    for account_id in expired:
        begin(connection, account_id, now, has_lapsed=True)
        if erase_some_names(connection, account_id):
            finish(connection, Erasing(account_id, now, True, []))
    return len(expired)


def due(connection: Connection, now: int, most: int) -> list[Erasing]:
    query = select(erased_accounts).where(erased_accounts.c.due_ms <= now)
    return [
        Erasing(
            row.account_id, row.erased_ms or 0, bool(row.has_lapsed), (row.table_ids or "").split()
        )
        for row in connection.execute(query.order_by(erased_accounts.c.due_ms).limit(most))
    ]


def lease(connection: Connection, now: int, until_ms: int, most: int) -> list[Erasing]:
    """Hides some from other replicas. They fall due again if this one dies."""
    leased = due(connection, now, most)
    for each in leased:
        postpone(connection, each.account_id, until_ms)
    return leased


def postpone(connection: Connection, account_id: str, until_ms: int) -> None:
    unfinished = erased_accounts.c.due_ms.is_not(None)
    chosen = erased_accounts.update().where(_is_of(account_id), unfinished)
    connection.execute(chosen.values(due_ms=until_ms))


def note_tables(
    connection: Connection, account_id: str, added: Iterable[str], done: Iterable[str] = ()
) -> list[str]:
    """Returns those that are left."""
    stored = connection.scalar(select(erased_accounts.c.table_ids).where(_is_of(account_id))) or ""
    left = sorted({*stored.split(), *added}.difference(done))
    chosen = erased_accounts.update().where(_is_of(account_id))
    connection.execute(chosen.values(table_ids=" ".join(left)))
    return left


def erase_some_names(connection: Connection, account_id: str) -> bool:
    """Rewrites a few of its matches. Returns whether that was the last of them."""
    cursor = connection.scalar(select(erased_accounts.c.resume_from).where(_is_of(account_id)))
    if cursor is None:
        return True
    wanted = history.Filter(account_id)
    rows = history.page(connection, wanted, cursor, _BATCH_SIZE, with_details=True)
    for row in rows:
        match = FinishedMatch.FromString(row.summary)
        cursor = HistoryKey.of(match).cursor
        if details := erase_names(match, row.details, {account_id}):
            for table, values in (
                (matches, {"summary": match.SerializeToString()}),
                (match_details, {"details": details}),
            ):
                connection.execute(table.update().where(table.c.position == row.position), values)
    is_done = len(rows) < _BATCH_SIZE
    chosen = erased_accounts.update().where(_is_of(account_id))
    connection.execute(chosen.values(resume_from=None if is_done else cursor))
    return is_done


def finish(connection: Connection, erasing: Erasing) -> None:
    """Operators can still list a deleted account's matches, and not a lapsed guest's."""
    account_id = erasing.account_id
    standings.delete(connection, account_id)
    # Unless it has been begun again meanwhile.
    done = _is_of(account_id), erased_accounts.c.resume_from.is_(None)
    if erasing.has_lapsed:
        own = history_entries.c.account_id == account_id
        connection.execute(history_entries.delete().where(own))
        connection.execute(erased_accounts.delete().where(*done, erased_accounts.c.has_lapsed))
    connection.execute(erased_accounts.update().where(*done).values(due_ms=None, table_ids=None))


def is_pending(connection: Connection, account_id: str) -> bool:
    return connection.scalar(select(erased_accounts.c.due_ms).where(_is_of(account_id))) is not None


def _recent_tables(connection: Connection, account_id: str, now: int) -> set[str]:
    """Redis keeps a match for the retry window. Any other loses the name when it is confirmed."""
    rows = history.page(connection, history.Filter(account_id), b"", _RECENT_MATCHES)
    found = (FinishedMatch.FromString(row.summary) for row in rows)
    return {each.table.id for each in found if each.finished_at.ToMilliseconds() > now - DAY_MS}


def _is_of(account_id: str) -> ColumnElement[bool]:
    return erased_accounts.c.account_id == account_id
