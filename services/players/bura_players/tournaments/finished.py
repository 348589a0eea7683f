"""Tournaments that are over, with their final standings."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from bura.v1 import tournament_pb2 as api
from bura_players.storage.schema.tournaments import (
    tournament_entries,
    tournament_lists,
    tournaments,
)
from bura_players.tournaments import scheduled
from bura_serving.calls.tournament_lists import cursor_of, lists_of

_BATCH_SIZE = 5


def store(
    connection: Connection,
    tournament: api.Tournament,
    standings: Sequence[api.TournamentEntry],
    now_ms: int,
) -> None:
    """Unless it is there. It takes the place of the scheduled one."""
    scheduled.delete(connection, tournament.id)
    if connection.scalar(select(tournaments.c.id).where(tournaments.c.id == tournament.id)):
        return
    ended_ms = min(now_ms, tournament.finish_by.ToMilliseconds())
    summary = {"id": tournament.id, "ended_ms": ended_ms, "summary": tournament.SerializeToString()}
    entries = [{"place": each.place, "entry": each.SerializeToString()} for each in standings]
    lists = [
        {"list": name, "cursor": cursor_of(tournament), "place": place}
        for name, place in lists_of(tournament, standings).items()
    ]
    connection.execute(tournaments.insert(), summary | {"stored_ms": now_ms})
    for table, rows in ((tournament_entries, entries), (tournament_lists, lists)):
        if rows:
            connection.execute(table.insert().values(tournament_id=tournament.id), rows)


def settled_at(connection: Connection, tournament_id: str, window_ms: float, kept_ms: float) -> int:
    """When it will have been here for the window, or if that is sooner, be too old to keep."""
    column = tournaments.c
    query = select(column.stored_ms, column.ended_ms).where(column.id == tournament_id)
    stored_ms, ended_ms = connection.execute(query).one()
    return int(min((stored_ms or 0) + window_ms, ended_ms + kept_ms))


def view(
    connection: Connection, query: api.TournamentQuery, account_id: str
) -> api.TournamentView | None:
    summary = select(tournaments.c.summary).where(tournaments.c.id == query.tournament)
    if not (stored := connection.scalar(summary)):
        return None
    found = api.TournamentView(tournament=api.Tournament.FromString(stored))
    column, lists = tournament_entries.c, tournament_lists.c
    entries = select(column.entry).where(column.tournament_id == query.tournament)
    page = entries.where(column.place > query.skip).order_by(column.place).limit(query.page_size)
    found.standings.extend(map(api.TournamentEntry.FromString, connection.scalars(page)))
    own_place = select(lists.place).where(
        lists.list == account_id, lists.cursor == cursor_of(found.tournament)
    )
    if own := connection.scalar(entries.where(column.place == own_place.scalar_subquery())):
        found.own_entry.ParseFromString(own)
    return found


def listed(connection: Connection, name: str, before: str, count: int) -> list[api.Tournament]:
    lists = tournament_lists.c
    query = select(tournaments.c.summary).where(
        lists.list == name, lists.tournament_id == tournaments.c.id
    )
    if before:
        query = query.where(lists.cursor < before)
    found = connection.scalars(query.order_by(lists.cursor.desc()).limit(count))
    return list(map(api.Tournament.FromString, found))


def delete_some(connection: Connection, before_ms: int) -> int:
    """One batch of those that ended before then."""
    old = select(tournaments.c.id).where(tournaments.c.ended_ms < before_ms).limit(_BATCH_SIZE)
    ids = connection.scalars(old).all()
    for column in (
        tournaments.c.id,
        tournament_entries.c.tournament_id,
        tournament_lists.c.tournament_id,
    ):
        connection.execute(column.table.delete().where(column.in_(ids)))
    return len(ids)
