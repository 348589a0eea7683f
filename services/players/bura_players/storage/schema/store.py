"""The store itself, and its feed of changes."""

from sqlalchemy import BigInteger, Column, Double, Index, Integer, LargeBinary, Table, Text

from bura_players.storage.schema.base import Id, Position, metadata

head = Table(
    "head",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("position", BigInteger, nullable=False),
)
"""One row, with the last position given out. Every writer locks it until it commits."""

store = Table(
    "store",
    metadata,
    Column("id", Id, primary_key=True),
    Column("state", Text, nullable=False),
    Column("epoch", Id, nullable=False),
    Column("record_days", Double),
)
"""One row: see `storage.identity`."""

changes = Table(
    "changes",
    metadata,
    Column("position", Position, primary_key=True, autoincrement=False),
    Column("made_ms", BigInteger, nullable=False),
    Column("change", LargeBinary, nullable=False),
    Column("subject", Id),
    Column("superseded_ms", BigInteger),
    Index("changes_by_subject", "subject"),
    Index("changes_by_superseded", "superseded_ms"),
)
"""The feed. Each is a bura.internal.v1.Change, which holds ids and no names. It loses its `subject`
when a later change to that subject supersedes it."""
