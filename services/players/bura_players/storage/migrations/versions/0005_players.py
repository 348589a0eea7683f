"""Accounts, ratings, contacts and reports, the store's id, and the feed."""

import secrets

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, Integer, LargeBinary, Text, text

revision = "0005"
down_revision = "0004"

_Id = Text().with_variant(Text(collation="C"), "postgresql")
_Position = BigInteger().with_variant(Integer(), "sqlite")


def upgrade() -> None:
    _store()
    _accounts()
    _erasures()
    _ratings()
    _reports()


def _partial_index(
    name: str, table: str, columns: list[str], on: str, unique: bool = False
) -> None:
    where = text(f"{on} IS NOT NULL")
    op.create_index(name, table, columns, unique=unique, postgresql_where=where, sqlite_where=where)


def _store() -> None:
    store = op.create_table(
        "store",
        Column("id", _Id, primary_key=True),
        Column("state", Text, nullable=False),
        Column("epoch", _Id, nullable=False),
        Column("record_days", Double),
    )
    op.bulk_insert(
        store, [{"id": secrets.token_hex(8), "state": "new", "epoch": secrets.token_hex(4)}]
    )
    op.create_table(
        "changes",
        Column("position", _Position, primary_key=True, autoincrement=False),
        Column("made_ms", BigInteger, nullable=False),
        Column("change", LargeBinary, nullable=False),
        Column("subject", _Id),
        Column("superseded_ms", BigInteger),
    )
    op.create_index("changes_by_subject", "changes", ["subject"])
    op.create_index("changes_by_superseded", "changes", ["superseded_ms"])
    op.create_table(
        "pruned_matches",
        Column("table_id", _Id, primary_key=True),
        Column("archived_ms", BigInteger, nullable=False),
    )


def _accounts() -> None:
    op.create_table(
        "accounts",
        Column("id", _Id, primary_key=True),
        Column("name", Text, nullable=False),
        Column("kind", Integer, nullable=False),
        Column("created_ms", BigInteger, nullable=False),
        Column("used_ms", BigInteger, nullable=False),
        Column("expires_ms", BigInteger),
        Column("ban", Text),
        Column("generation", BigInteger, nullable=False),
        Column("password", Text, nullable=False),
        Column("password_set_ms", BigInteger, nullable=False),
        Column("last_change", Text, nullable=False),
        Column("recovery", Text, nullable=False),
        Column("used_recovery", Text, nullable=False),
        Column("guest_sign_in", Text, nullable=False),
        Column("external_id", Text),
        Column("external_digest", _Id),
        Column("object_digest", _Id),
        Column("sign_in_name", _Id),
        Column("skeleton", _Id),
        Column("guest_name", _Id),
    )
    for column in ("sign_in_name", "skeleton", "external_digest", "object_digest", "expires_ms"):
        unique = column in ("sign_in_name", "external_digest")
        _partial_index(f"accounts_by_{column}", "accounts", [column], column, unique)
    by_use = ["guest_name", "used_ms", "id"]
    _partial_index("accounts_by_guest_name", "accounts", by_use, "guest_name")
    op.create_table(
        "sign_ins",
        Column("account_id", _Id, primary_key=True),
        Column("id", _Id, primary_key=True),
        Column("digest", Text, nullable=False),
        Column("made_ms", BigInteger, nullable=False),
        Column("used_ms", BigInteger, nullable=False),
        Column("key_label", Text),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "contacts",
        Column("account_id", _Id, primary_key=True),
        Column("other_id", _Id, primary_key=True),
        Column("relation", Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("contacts_by_other", "contacts", ["other_id"])
    op.create_table(
        "throttles",
        Column("digest", _Id, primary_key=True),
        Column("full_ms", Double, nullable=False),
        sqlite_with_rowid=False,
    )


def _erasures() -> None:
    op.add_column("erased_accounts", Column("due_ms", BigInteger))
    op.add_column("erased_accounts", Column("erased_ms", BigInteger))
    op.add_column("erased_accounts", Column("has_lapsed", Boolean))
    op.add_column("erased_accounts", Column("table_ids", Text))
    op.execute("UPDATE erased_accounts SET due_ms = 0 WHERE resume_from IS NOT NULL")
    _partial_index("erased_accounts_by_due", "erased_accounts", ["due_ms"], "due_ms")


def _ratings() -> None:
    op.drop_table("early_rating_changes")  # Redis still had each of them, in a history.
    op.create_table(
        "standings",
        Column("account_id", _Id, primary_key=True),
        Column("variant", Integer, primary_key=True, autoincrement=False),
        Column("played", Integer, nullable=False),
        Column("won", Integer, nullable=False),
        Column("rated_played", Integer, nullable=False),
        Column("mu", Double, nullable=False),
        Column("sigma", Double, nullable=False),
        Column("opponents", Text, nullable=False),
        Column("score", Integer),
        Column("board", Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    _partial_index("standings_by_score", "standings", ["variant", "score", "account_id"], "score")
    by_board = ["variant", "board", "score", "account_id"]
    _partial_index("standings_by_board", "standings", by_board, "score")
    op.create_table(
        "score_counts",
        Column("variant", Integer, primary_key=True, autoincrement=False),
        Column("board", Integer, primary_key=True, autoincrement=False),
        Column("score", Integer, primary_key=True, autoincrement=False),
        Column("accounts", Integer, nullable=False),
        sqlite_with_rowid=False,
    )


def _reports() -> None:
    op.create_table(
        "reports",
        Column("id", _Id, primary_key=True),
        Column("made_ms", BigInteger, nullable=False),
        Column("table_id", _Id, nullable=False),
        Column("reporter_id", _Id, nullable=False),
        Column("reported_id", _Id, nullable=False),
        Column("report", LargeBinary, nullable=False),
    )
    op.create_index("reports_by_table", "reports", ["table_id"])
    op.create_table(
        "report_seats",
        Column("account_id", _Id, primary_key=True),
        Column("report_id", _Id, primary_key=True),
    )
    op.create_index("report_seats_by_report", "report_seats", ["report_id"])
