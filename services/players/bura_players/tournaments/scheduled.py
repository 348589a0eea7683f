"""Tournaments that are not over: all that it takes to hold one again if Redis loses it."""

from sqlalchemy import Connection, select

from bura.internal.v1.tournament_data_pb2 import ScheduledEntry, ScheduledTournament
from bura.v1.tournament_pb2 import Tournament
from bura_players.accounts import rows as accounts
from bura_players.storage.dialects import upsert
from bura_players.storage.schema.tournaments import (
    scheduled_entries,
    scheduled_tournaments,
    tournaments,
)
from bura_players.tournaments import disqualified


def versions(connection: Connection) -> dict[str, int]:
    query = select(scheduled_tournaments.c.id, scheduled_tournaments.c.version)
    return {row.id: row.version for row in connection.execute(query)}


def read(connection: Connection, tournament_id: str) -> ScheduledTournament | None:
    """Entries are read first: if it is deleted in between, it is not found with none."""
    entries = _entries_of(connection, tournament_id)
    for account_id in disqualified.named_in(connection, tournament_id) & entries.keys():
        entries[account_id].disqualified = True
    query = select(scheduled_tournaments).where(scheduled_tournaments.c.id == tournament_id)
    if not (row := connection.execute(query).first()):
        return None
    return ScheduledTournament(
        tournament=Tournament.FromString(row.summary),
        version=row.version,
        entries=entries.values(),
    )


def store(connection: Connection, given: ScheduledTournament) -> None:
    """Unless it is over, or a later version is here. Only the entries that differ are written."""
    tournament_id, column = given.tournament.id, scheduled_tournaments.c
    newer = select(column.id).where(column.id == tournament_id, column.version >= given.version)
    finished = select(tournaments.c.id).where(tournaments.c.id == tournament_id)
    if connection.scalar(newer) or connection.scalar(finished):
        return
    summary = given.tournament.SerializeToString()
    row = {"id": tournament_id, "version": given.version}
    upsert(connection, scheduled_tournaments, [row | {"summary": summary}])
    _store_entries(connection, tournament_id, {each.account_id: each for each in given.entries})


def delete(connection: Connection, tournament_id: str) -> None:
    for column in (scheduled_tournaments.c.id, scheduled_entries.c.tournament_id):
        connection.execute(column.table.delete().where(column == tournament_id))


def _store_entries(
    connection: Connection, tournament_id: str, entries: dict[str, ScheduledEntry]
) -> None:
    """A deleted account keeps its place in a running tournament, but has no row."""
    stored, column = _entries_of(connection, tournament_id), scheduled_entries.c
    if withdrawn := stored.keys() - entries.keys():
        chosen = column.tournament_id == tournament_id, column.account_id.in_(withdrawn)
        connection.execute(scheduled_entries.delete().where(*chosen))
    changed = [account_id for account_id, each in entries.items() if stored.get(account_id) != each]
    rows = [
        {
            "tournament_id": tournament_id,
            "account_id": account_id,
            "number": entries[account_id].number,
            "partner_digest": entries[account_id].partner_digest,
        }
        for account_id in accounts.profiles(connection, changed)
    ]
    upsert(connection, scheduled_entries, rows)


def _entries_of(connection: Connection, tournament_id: str) -> dict[str, ScheduledEntry]:
    query = select(scheduled_entries).where(scheduled_entries.c.tournament_id == tournament_id)
    return {
        row.account_id: ScheduledEntry(
            account_id=row.account_id, number=row.number, partner_digest=row.partner_digest
        )
        for row in connection.execute(query)
    }
