"""Finished matches, histories and webhook deliveries."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Index,
    Integer,
    LargeBinary,
    PrimaryKeyConstraint,
    Table,
    Text,
    text,
)

from bura_players.storage.schema.base import Id, Position, metadata

NO_RESULT = text("NOT is_result")
"""A load test, a practice table, or a match that never started. SQLite uses its index only for
these very words."""

matches = Table(
    "matches",
    metadata,
    Column("position", Position, primary_key=True, autoincrement=False),
    Column("table_id", Id, nullable=False),
    Column("finished_ms", BigInteger, nullable=False),
    Column("archived_ms", BigInteger, nullable=False),
    Column("keep_until_ms", BigInteger, nullable=False),
    Column("is_result", Boolean, nullable=False),
    Column("summary", LargeBinary, nullable=False),
    Index("matches_by_table_id", "table_id", unique=True),
    Index("matches_by_finish", "finished_ms"),
    Index("matches_to_discard", "archived_ms", postgresql_where=NO_RESULT, sqlite_where=NO_RESULT),
)

match_details = Table(
    "match_details",
    metadata,
    Column("position", Position, primary_key=True, autoincrement=False),
    Column("details", LargeBinary, nullable=False),
)
"""Apart from the summaries, so that a page of history reads few blocks."""

history = Table(
    "history",
    metadata,
    Column("account_id", Id),
    Column("opponent_id", Id),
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
"""A match is here for each account with no opponent, and again with each of its opponents."""

pruned_matches = Table(
    "pruned_matches",
    metadata,
    Column("table_id", Id, primary_key=True),
    Column("archived_ms", BigInteger, nullable=False),
)
"""Those deleted so young that a table could send them again, and have them rated twice."""

webhook_deliveries = Table(
    "webhook_deliveries",
    metadata,
    Column("position", BigInteger, primary_key=True),
    Column("webhook_id", Id, primary_key=True),
    Column("queued_ms", BigInteger, nullable=False),
    Column("due_ms", BigInteger),
    Column("failures", Integer, nullable=False),
    Column("failed_ms", BigInteger),
    Column("error", Text),
    Column("queued_for", Text),
    Index("webhook_deliveries_by_due", "webhook_id", "due_ms"),
)
"""Those that have not succeeded. `due_ms` is null once one is abandoned. `queued_for` has the ids
of all the addresses that the match was queued for, with spaces, unless that was not recorded."""

shares = Table(
    "shares",
    metadata,
    Column("account_id", Id, primary_key=True),
    Column("table_id", Id, primary_key=True),
    Column("hand", Integer, primary_key=True, autoincrement=False),
    Column("moves", Integer, primary_key=True, autoincrement=False),
    Column("position", BigInteger, nullable=False),
    Column("code", Id),
    Column("created_ms", BigInteger, nullable=False),
    Index("shares_by_code", "code"),
    Index("shares_by_position", "position"),
)
"""One that is withdrawn stays with no code, so that a restore cannot bring it back."""
