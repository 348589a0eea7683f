"""The terms that each player has accepted, and links that sign a player in."""

from alembic import op
from sqlalchemy import BigInteger, Column, Text

revision = "0010"
down_revision = "0009"

_Id = Text().with_variant(Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "accepted_terms",
        Column("account_id", _Id, primary_key=True),
        Column("version", Text, nullable=False),
        Column("accepted_ms", BigInteger, nullable=False),
    )
    op.create_table(
        "sign_in_links",
        Column("digest", _Id, primary_key=True),
        Column("account_id", _Id, nullable=False),
        Column("generation", BigInteger, nullable=False),
        Column("expires_ms", BigInteger, nullable=False),
    )
    op.create_index("sign_in_links_by_account", "sign_in_links", ["account_id"])
