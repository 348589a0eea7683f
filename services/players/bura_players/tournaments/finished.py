"""Tournaments that are over, with their final standings."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, select

from bura.v1 import tournament_pb2 as api
from bura_players.storage.schema.tournaments import (
    disqualifications,
    tournament_entries,
    tournament_lists,
    tournaments,
)
from bura_players.tournaments import disqualified, scheduled
from bura_serving.calls.tournament_lists import cursor_of, lists_of, name_winners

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
    tournament, lists = api.Tournament.FromString(stored), tournament_lists.c
    own_place = select(lists.place).where(
        lists.list == account_id, lists.cursor == cursor_of(tournament)
    )
    standings = _Standings(connection, tournament)
    standings.name_winners()
    page = standings.entries(standings.order[query.skip :][: query.page_size])
    own = standings.entries(connection.scalars(own_place).all())
    return api.TournamentView(
        tournament=tournament, standings=page, own_entry=next(iter(own), None)
    )


def listed(connection: Connection, name: str, before: str, count: int) -> list[api.Tournament]:
    lists = tournament_lists.c
    query = select(tournaments.c.summary).where(
        lists.list == name, lists.tournament_id == tournaments.c.id
    )
    if before:
        query = query.where(lists.cursor < before)
    found = connection.scalars(query.order_by(lists.cursor.desc()).limit(count))
    page = list(map(api.Tournament.FromString, found))
    for each in disqualified.won_by_any(connection, page):
        _Standings(connection, each).name_winners()
    return page


def delete_some(connection: Connection, before_ms: int) -> int:
    """One batch of those that ended before then."""
    old = select(tournaments.c.id).where(tournaments.c.ended_ms < before_ms).limit(_BATCH_SIZE)
    ids = connection.scalars(old).all()
    for column in (
        tournaments.c.id,
        tournament_entries.c.tournament_id,
        tournament_lists.c.tournament_id,
        disqualifications.c.tournament_id,
    ):
        connection.execute(column.table.delete().where(column.in_(ids)))
    return len(ids)


class _Standings:
    """The places as they are now, with those who are disqualified after all the others."""

    def __init__(self, connection: Connection, tournament: api.Tournament) -> None:
        self._connection = connection
        self._tournament = tournament
        self._disqualified = disqualified.places_in(connection, tournament.id)
        earned = range(1, tournament.entry_count + 1)
        self.order = sorted(earned, key=self._disqualified.__contains__)
        """The place that each entry earned, from the one that is first now."""

    def entries(self, earned: Collection[int]) -> list[api.TournamentEntry]:
        column = tournament_entries.c
        query = select(column.entry).where(
            column.tournament_id == self._tournament.id, column.place.in_(earned)
        )
        found = list(map(api.TournamentEntry.FromString, self._connection.scalars(query)))
        places = {earned_place: place for place, earned_place in enumerate(self.order, 1)}
        for entry in found:
            entry.disqualified = entry.place in self._disqualified
            entry.place = places[entry.place]
        return sorted(found, key=lambda each: each.place)

    def name_winners(self) -> None:
        for first in self.entries(self.order[:1]) if 1 in self._disqualified else ():
            name_winners(self._tournament, first)
