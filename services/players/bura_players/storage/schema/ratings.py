"""Standings and leaderboards."""

from sqlalchemy import Column, Double, Index, Integer, Table, Text, text

from bura_players.storage.schema.base import Id, metadata

_IS_LISTED = text("score IS NOT NULL")

standings = Table(
    "standings",
    metadata,
    Column("account_id", Id, primary_key=True),
    Column("variant", Integer, primary_key=True, autoincrement=False),
    Column("played", Integer, nullable=False),
    Column("won", Integer, nullable=False),
    Column("rated_played", Integer, nullable=False),
    Column("mu", Double, nullable=False),
    Column("sigma", Double, nullable=False),
    Column("opponents", Text, nullable=False),
    Column("score", Integer),
    Column("board", Integer, nullable=False),
    Index(
        "standings_by_score",
        *("variant", "score", "account_id"),
        postgresql_where=_IS_LISTED,
        sqlite_where=_IS_LISTED,
    ),
    Index(
        "standings_by_board",
        *("variant", "board", "score", "account_id"),
        postgresql_where=_IS_LISTED,
        sqlite_where=_IS_LISTED,
    ),
    sqlite_with_rowid=False,
)
"""See `ratings.model`. With a `score` it is on everyone's leaderboard, and on its own `board`,
which is a bura.v1.Board."""

score_counts = Table(
    "score_counts",
    metadata,
    Column("variant", Integer, primary_key=True, autoincrement=False),
    Column("board", Integer, primary_key=True, autoincrement=False),
    Column("score", Integer, primary_key=True, autoincrement=False),
    Column("accounts", Integer, nullable=False),
    sqlite_with_rowid=False,
)
"""How many on each leaderboard have each score, so that a rank sums a few thousand rows at most."""
