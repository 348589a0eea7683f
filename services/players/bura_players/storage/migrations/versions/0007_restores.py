"""What backups and restores keep."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, Integer, Text

revision = "0007"
down_revision = "0006"

_Id = Text().with_variant(Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "last_backup",
        Column("id", Integer, primary_key=True, autoincrement=False),
        Column("made_ms", BigInteger, nullable=False),
        Column("volume_ratio", Double, nullable=False),
    )
    op.create_table(
        "restore_lease",
        Column("token", _Id, primary_key=True),
        Column("until_ms", BigInteger, nullable=False),
        Column("steps", BigInteger, nullable=False),
    )
    op.create_table(
        "past_epochs",
        Column("epoch", _Id, primary_key=True),
        Column("known_until_ms", BigInteger, nullable=False),
        Column("is_whole", Boolean, nullable=False),
    )
    op.create_table(
        "dropped_accounts",
        Column("id", _Id, primary_key=True),
        Column("used_ms", BigInteger, nullable=False),
        Column("expires_ms", BigInteger),
        Column("ban", Text),
        Column("generation", BigInteger, nullable=False),
        Column("password", Text, nullable=False),
        Column("password_set_ms", BigInteger, nullable=False),
        Column("recovery", Text, nullable=False),
    )
