"""Shared matches, and the faces that players choose."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, Text

revision = "0008"
down_revision = "0007"

_Id = Text().with_variant(Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "shares",
        Column("account_id", _Id, primary_key=True),
        Column("table_id", _Id, primary_key=True),
        Column("hand", Integer, primary_key=True, autoincrement=False),
        Column("moves", Integer, primary_key=True, autoincrement=False),
        Column("position", BigInteger, nullable=False),
        Column("code", _Id),
        Column("created_ms", BigInteger, nullable=False),
    )
    op.create_index("shares_by_code", "shares", ["code"])
    op.create_index("shares_by_position", "shares", ["position"])
    op.create_table(
        "faces",
        Column("account_id", _Id, primary_key=True),
        Column("face", Integer, nullable=False),
    )
