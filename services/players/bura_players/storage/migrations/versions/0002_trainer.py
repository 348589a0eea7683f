"""Reviews, progress, and what accounts have done with puzzles."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, Integer, LargeBinary, Text

revision = "0002"
down_revision = "0001"

_Id = Text().with_variant(Text(collation="C"), "postgresql")
_Position = BigInteger().with_variant(Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "reviews",
        Column("position", _Position, primary_key=True, autoincrement=False),
        Column("review", LargeBinary, nullable=False),
    )
    op.create_table(
        "progress",
        Column("account_id", _Id, primary_key=True),
        Column("finished_ms", BigInteger, primary_key=True),
        Column("position", BigInteger, primary_key=True),
        Column("variant", Integer, nullable=False),
        Column("tallies", LargeBinary, nullable=False),
    )
    op.create_index("progress_by_position", "progress", ["position"])
    op.create_table(
        "puzzle_entries",
        Column("account_id", _Id, primary_key=True),
        Column("puzzle_id", _Id, primary_key=True),
        Column("is_solved", Boolean, nullable=False),
        Column("changed_ms", BigInteger, nullable=False),
        Column("position", BigInteger),
        Column("mistake", LargeBinary),
        Column("first_request", LargeBinary),
        Column("first_move", Text),
        Column("rating_change", Integer),
    )
    in_turn = ["account_id", "is_solved", "changed_ms", "puzzle_id"]
    op.create_index("puzzle_entries_by_turn", "puzzle_entries", in_turn)
    op.create_index("puzzle_entries_by_position", "puzzle_entries", ["position", "changed_ms"])
    op.create_table(
        "puzzle_ratings",
        Column("account_id", _Id, primary_key=True),
        Column("mu", Double, nullable=False),
        Column("sigma", Double, nullable=False),
        Column("tried", Integer, nullable=False),
        Column("solved", Integer, nullable=False),
    )
