"""Screening matches for fair play."""

from sqlalchemy import BigInteger, Column, Double, Index, Integer, LargeBinary, Table

from bura_players.storage.schema.base import Id, Position, metadata

unscreened_matches = Table(
    "unscreened_matches",
    metadata,
    Column("position", Position, primary_key=True, autoincrement=False),
    Column("due_ms", BigInteger, nullable=False),
    Index("unscreened_matches_by_due", "due_ms"),
)

screenings = Table(
    "screenings",
    metadata,
    Column("account_id", Id, primary_key=True),
    Column("variant", Integer, primary_key=True, autoincrement=False),
    Column("position", BigInteger, primary_key=True),
    Column("table_id", Id, nullable=False),
    Column("finished_ms", BigInteger, nullable=False),
    Column("partner_id", Id, nullable=False),
    Column("opponent_id", Id, nullable=False),
    Column("evidence", LargeBinary, nullable=False),
    Index("screenings_by_position", "position"),
    Index("screenings_by_time", "finished_ms"),
)
"""What each match showed of each seat, as a bura.internal.v1.Evidence."""

screening_scores = Table(
    "screening_scores",
    metadata,
    Column("account_id", Id, primary_key=True),
    Column("variant", Integer, primary_key=True, autoincrement=False),
    Column("kind", Integer, primary_key=True, autoincrement=False),
    Column("score", Double, nullable=False),
    Column("reported_position", BigInteger, nullable=False),
    Column("scored_ms", BigInteger, nullable=False),
    Index("screening_scores_by_kind", "variant", "kind", "scored_ms"),
)
"""The latest of each kind. Matches up to `reported_position` are reported, and count no more."""

coach_questions = Table(
    "coach_questions",
    metadata,
    Column("account_id", Id, primary_key=True),
    Column("digest", Id, primary_key=True),
    Column("asked_ms", BigInteger, primary_key=True),
    Index("coach_questions_by_digest", "digest"),
    Index("coach_questions_by_time", "asked_ms"),
)
"""Keyed digests of the positions that the coach was asked about, for a day."""
