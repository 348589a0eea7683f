"""Tournaments that are over."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, LargeBinary, Text

revision = "0003"
down_revision = "0002"

_Id = Text().with_variant(Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "tournaments",
        Column("id", _Id, primary_key=True),
        Column("ended_ms", BigInteger, nullable=False),
        Column("summary", LargeBinary, nullable=False),
    )
    op.create_index("tournaments_by_end", "tournaments", ["ended_ms"])
    op.create_table(
        "tournament_entries",
        Column("tournament_id", _Id, primary_key=True),
        Column("place", Integer, primary_key=True, autoincrement=False),
        Column("entry", LargeBinary, nullable=False),
    )
    op.create_table(
        "tournament_lists",
        Column("list", _Id, primary_key=True),
        Column("cursor", _Id, primary_key=True),
        Column("tournament_id", _Id, nullable=False),
        Column("place", Integer, nullable=False),
    )
    op.create_index("tournament_lists_by_tournament", "tournament_lists", ["tournament_id"])
