"""Tournaments, scheduled or over."""

from sqlalchemy import BigInteger, Column, Index, Integer, LargeBinary, Table, Text

from bura_players.storage.schema.base import Id, metadata

tournaments = Table(
    "tournaments",
    metadata,
    Column("id", Id, primary_key=True),
    Column("ended_ms", BigInteger, nullable=False),
    Column("summary", LargeBinary, nullable=False),
    Column("stored_ms", BigInteger),
    Index("tournaments_by_end", "ended_ms"),
)
"""These and their entries have accounts' ids and no names, so erasing has nothing to do here."""

tournament_entries = Table(
    "tournament_entries",
    metadata,
    Column("tournament_id", Id, primary_key=True),
    Column("place", Integer, primary_key=True, autoincrement=False),
    Column("entry", LargeBinary, nullable=False),
)
"""By the place that each earned. Those who are disqualified are moved down as they are read."""

disqualifications = Table(
    "disqualifications",
    metadata,
    Column("account_id", Id, primary_key=True),
    Column("tournament_id", Id, primary_key=True),
    Index("disqualifications_by_tournament", "tournament_id"),
)
"""An operator's, and those of accounts that were erased while banned. A ban itself needs no row."""

tournament_lists = Table(
    "tournament_lists",
    metadata,
    Column("list", Id, primary_key=True),
    Column("cursor", Id, primary_key=True),
    Column("tournament_id", Id, nullable=False),
    Column("place", Integer, nullable=False),
    Index("tournament_lists_by_tournament", "tournament_id"),
)
"""See `bura_serving.calls.tournament_lists`."""

scheduled_tournaments = Table(
    "scheduled_tournaments",
    metadata,
    Column("id", Id, primary_key=True),
    Column("version", BigInteger, nullable=False),
    Column("summary", LargeBinary, nullable=False),
)
"""Each is here from when it is made until it is in `tournaments`. Its scores are only in Redis."""

scheduled_entries = Table(
    "scheduled_entries",
    metadata,
    Column("tournament_id", Id, primary_key=True),
    Column("account_id", Id, primary_key=True),
    Column("number", Integer, nullable=False),
    Column("partner_digest", Text, nullable=False),
    Index("scheduled_entries_by_account", "account_id"),
)
"""One row for each player. Partners share a number, and numbers are in the order of entry."""
