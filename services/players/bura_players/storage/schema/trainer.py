"""What the trainer keeps."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, LargeBinary, Table, Text

from bura_players.storage.schema.base import Id, Position, metadata

reviews = Table(
    "reviews",
    metadata,
    Column("position", Position, primary_key=True, autoincrement=False),
    Column("review", LargeBinary, nullable=False),
)
"""By the position of the match. They name seats, and no accounts."""

progress = Table(
    "progress",
    metadata,
    Column("account_id", Id, primary_key=True),
    Column("finished_ms", BigInteger, primary_key=True),
    Column("position", BigInteger, primary_key=True),
    Column("variant", Integer, nullable=False),
    Column("tallies", LargeBinary, nullable=False),
    Index("progress_by_position", "position"),
)

puzzle_entries = Table(
    "puzzle_entries",
    metadata,
    Column("account_id", Id, primary_key=True),
    Column("puzzle_id", Id, primary_key=True),
    Column("is_solved", Boolean, nullable=False),
    Column("changed_ms", BigInteger, nullable=False),
    Column("position", BigInteger),
    Column("mistake", LargeBinary),
    Column("first_request", LargeBinary),
    Column("first_move", Text),
    Column("rating_change", Integer),
    Index("puzzle_entries_by_turn", "account_id", "is_solved", "changed_ms", "puzzle_id"),
    Index("puzzle_entries_by_position", "position", "changed_ms"),
)
"""A mistake from a match has `position` and `mistake`, and a mined puzzle the columns after."""

puzzle_ratings = Table(
    "puzzle_ratings",
    metadata,
    Column("account_id", Id, primary_key=True),
    Column("mu", Double, nullable=False),
    Column("sigma", Double, nullable=False),
    Column("tried", Integer, nullable=False),
    Column("solved", Integer, nullable=False),
)
