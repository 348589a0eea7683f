"""Tournaments that are over."""

from sqlalchemy import BigInteger, Column, Index, Integer, LargeBinary, Table

from bura_players.storage.schema.base import Id, metadata

tournaments = Table(
    "tournaments",
    metadata,
    Column("id", Id, primary_key=True),
    Column("ended_ms", BigInteger, nullable=False),
    Column("summary", LargeBinary, nullable=False),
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
