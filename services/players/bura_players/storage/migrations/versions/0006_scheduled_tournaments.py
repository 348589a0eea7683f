"""Tournaments that are not over, disqualifications, and when each finished one was stored."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, LargeBinary, Text

revision = "0006"
down_revision = "0005"

_Id = Text().with_variant(Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("tournaments", Column("stored_ms", BigInteger))
    op.create_table(
        "scheduled_tournaments",
        Column("id", _Id, primary_key=True),
        Column("version", BigInteger, nullable=False),
        Column("summary", LargeBinary, nullable=False),
    )
    op.create_table(
        "scheduled_entries",
        Column("tournament_id", _Id, primary_key=True),
        Column("account_id", _Id, primary_key=True),
        Column("number", Integer, nullable=False),
        Column("partner_digest", Text, nullable=False),
    )
    op.create_index("scheduled_entries_by_account", "scheduled_entries", ["account_id"])
    op.create_table(
        "disqualifications",
        Column("account_id", _Id, primary_key=True),
        Column("tournament_id", _Id, primary_key=True),
    )
    op.create_index("disqualifications_by_tournament", "disqualifications", ["tournament_id"])
