"""The SQL tables as the newest migration leaves them. Times are milliseconds since 1970."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    PrimaryKeyConstraint,
    Table,
    Text,
    text,
)

metadata = MetaData()

# Byte order is quicker to compare, and a new C library cannot change it under an index.
_Id = Text().with_variant(Text(collation="C"), "postgresql")
_Position = BigInteger().with_variant(Integer(), "sqlite")  # There, INTEGER makes it the rowid.
NO_RESULT = text("NOT is_result")
"""A load test, a practice table, or a match that never started. SQLite uses its index only for
these very words."""

head = Table(
    "head",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("position", BigInteger, nullable=False),
)
"""One row, with the last position given out. Every writer locks it until it commits."""

matches = Table(
    "matches",
    metadata,
    Column("position", _Position, primary_key=True, autoincrement=False),
    Column("table_id", _Id, nullable=False),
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
    Column("position", _Position, primary_key=True, autoincrement=False),
    Column("details", LargeBinary, nullable=False),
)
"""Apart from the summaries, so that a page of history reads few blocks."""

history = Table(
    "history",
    metadata,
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
"""A match is here for each account with no opponent, and again with each of its opponents."""

early_rating_changes = Table(
    "early_rating_changes",
    metadata,
    Column("table_id", _Id, primary_key=True),
    Column("received_ms", BigInteger, nullable=False),
    Column("changes", LargeBinary, nullable=False),
)
"""Those that came before their match, or joined it so lately that a failover could lose them."""

erased_accounts = Table(
    "erased_accounts",
    metadata,
    Column("account_id", _Id, primary_key=True),
    Column("resume_from", LargeBinary),
)
"""`resume_from` is a cursor in the account's history, and null once its name is gone."""

audit_entries = Table(
    "audit_entries",
    metadata,
    Column("id", LargeBinary, primary_key=True),
    Column("made_ms", BigInteger, nullable=False),
    Column("account_id", _Id, nullable=False),
    Column("entry", LargeBinary, nullable=False),
    Index("audit_entries_by_time", "made_ms", "id"),
    Index("audit_entries_by_account", "account_id", "made_ms", "id"),
)

webhook_deliveries = Table(
    "webhook_deliveries",
    metadata,
    Column("position", BigInteger, primary_key=True),
    Column("webhook_id", _Id, primary_key=True),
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

reviews = Table(
    "reviews",
    metadata,
    Column("position", _Position, primary_key=True, autoincrement=False),
    Column("review", LargeBinary, nullable=False),
)
"""By the position of the match. They name seats, and no accounts."""

progress = Table(
    "progress",
    metadata,
    Column("account_id", _Id, primary_key=True),
    Column("finished_ms", BigInteger, primary_key=True),
    Column("position", BigInteger, primary_key=True),
    Column("variant", Integer, nullable=False),
    Column("tallies", LargeBinary, nullable=False),
    Index("progress_by_position", "position"),
)

puzzle_entries = Table(
    "puzzle_entries",
    metadata,
    Column("account_id", _Id, primary_key=True),
    Column("puzzle_id", _Id, primary_key=True),
    Column("is_solved", Boolean, nullable=False),
    Column("changed_ms", BigInteger, nullable=False),
    Column("position", BigInteger),
    Column("mistake", LargeBinary),
    Column("first_request", LargeBinary),
    Column("first_move", Text),
    Column("rating_change", Integer),
    Index("puzzle_entries_by_turn", "account_id", "is_solved", "changed_ms", "puzzle_id"),
    Index("puzzle_entries_by_position", "position", "changed_ms"),
)
"""A mistake from a match has `position` and `mistake`, and a mined puzzle the columns after."""

puzzle_ratings = Table(
    "puzzle_ratings",
    metadata,
    Column("account_id", _Id, primary_key=True),
    Column("mu", Double, nullable=False),
    Column("sigma", Double, nullable=False),
    Column("tried", Integer, nullable=False),
    Column("solved", Integer, nullable=False),
)

tournaments = Table(
    "tournaments",
    metadata,
    Column("id", _Id, primary_key=True),
    Column("ended_ms", BigInteger, nullable=False),
    Column("summary", LargeBinary, nullable=False),
    Index("tournaments_by_end", "ended_ms"),
)
"""These and their entries have accounts' ids and no names, so erasing has nothing to do here."""

tournament_entries = Table(
    "tournament_entries",
    metadata,
    Column("tournament_id", _Id, primary_key=True),
    Column("place", Integer, primary_key=True, autoincrement=False),
    Column("entry", LargeBinary, nullable=False),
)

tournament_lists = Table(
    "tournament_lists",
    metadata,
    Column("list", _Id, primary_key=True),
    Column("cursor", _Id, primary_key=True),
    Column("tournament_id", _Id, nullable=False),
    Column("place", Integer, nullable=False),
    Index("tournament_lists_by_tournament", "tournament_id"),
)
"""See `bura_serving.calls.tournament_lists`."""
