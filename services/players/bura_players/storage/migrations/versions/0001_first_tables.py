"""Matches, histories, the audit log and webhook deliveries."""

from alembic import op
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Integer,
    LargeBinary,
    PrimaryKeyConstraint,
    Text,
    text,
)

revision = "0001"
down_revision = None

_Id = Text().with_variant(Text(collation="C"), "postgresql")
_Position = BigInteger().with_variant(Integer(), "sqlite")


def upgrade() -> None:
    head = op.create_table(
        "head",
        Column("id", Integer, primary_key=True, autoincrement=False),
        Column("position", BigInteger, nullable=False),
    )
    op.bulk_insert(head, [{"id": 1, "position": 0}])
    op.create_table(
        "matches",
        Column("position", _Position, primary_key=True, autoincrement=False),
        Column("table_id", _Id, nullable=False),
        Column("finished_ms", BigInteger, nullable=False),
        Column("archived_ms", BigInteger, nullable=False),
        Column("keep_until_ms", BigInteger, nullable=False),
        Column("is_result", Boolean, nullable=False),
        Column("summary", LargeBinary, nullable=False),
    )
    op.create_index("matches_by_table_id", "matches", ["table_id"], unique=True)
    op.create_index("matches_by_finish", "matches", ["finished_ms"])
    op.create_index(
        "matches_to_discard",
        "matches",
        ["archived_ms"],
        postgresql_where=text("NOT is_result"),
        sqlite_where=text("NOT is_result"),
    )
    op.create_table(
        "match_details",
        Column("position", _Position, primary_key=True, autoincrement=False),
        Column("details", LargeBinary, nullable=False),
    )
    op.create_table(
        "history",
        Column("account_id", _Id),
        Column("opponent_id", _Id),
        Column("finished_ms", BigInteger),
        Column("id_prefix", BigInteger),
        Column("position", BigInteger),
        Column("variant", Integer, nullable=False),
        Column("is_rated", Boolean, nullable=False),
        Column("is_public", Boolean, nullable=False),
        Column("is_scored", Boolean, nullable=False),
        PrimaryKeyConstraint(
            "account_id",
            "opponent_id",
            "finished_ms",
            "id_prefix",
            "position",
            postgresql_include=["variant", "is_rated", "is_public", "is_scored"],
        ),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "early_rating_changes",
        Column("table_id", _Id, primary_key=True),
        Column("received_ms", BigInteger, nullable=False),
        Column("changes", LargeBinary, nullable=False),
    )
    op.create_table(
        "erased_accounts",
        Column("account_id", _Id, primary_key=True),
        Column("resume_from", LargeBinary),
    )
    op.create_table(
        "audit_entries",
        Column("id", LargeBinary, primary_key=True),
        Column("made_ms", BigInteger, nullable=False),
        Column("account_id", _Id, nullable=False),
        Column("entry", LargeBinary, nullable=False),
    )
    op.create_index("audit_entries_by_time", "audit_entries", ["made_ms", "id"])
    op.create_index("audit_entries_by_account", "audit_entries", ["account_id", "made_ms", "id"])
    op.create_table(
        "webhook_deliveries",
        Column("position", BigInteger, primary_key=True),
        Column("webhook_id", _Id, primary_key=True),
        Column("queued_ms", BigInteger, nullable=False),
        Column("due_ms", BigInteger),
        Column("failures", Integer, nullable=False),
        Column("failed_ms", BigInteger),
        Column("error", Text),
    )
    op.create_index("webhook_deliveries_by_due", "webhook_deliveries", ["webhook_id", "due_ms"])
