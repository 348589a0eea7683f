"""Staff, sanctions, notices, announcements, fair play and counts by day."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, Integer, LargeBinary, Text

revision = "0009"
down_revision = "0008"

_Id = Text().with_variant(Text(collation="C"), "postgresql")
_Position = BigInteger().with_variant(Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "staff",
        Column("account_id", _Id, primary_key=True),
        Column("role", Integer, nullable=False),
        Column("granted_ms", BigInteger, nullable=False),
        Column("totp_key", LargeBinary, nullable=False),
        Column("used_step", BigInteger, nullable=False),
    )
    op.create_table(
        "sanctions",
        Column("account_id", _Id, primary_key=True),
        Column("id", _Id, primary_key=True),
        Column("kind", Integer, nullable=False),
        Column("made_ms", BigInteger, nullable=False),
        Column("until_ms", BigInteger),
        Column("ended_ms", BigInteger),
        Column("due_ms", BigInteger),
        Column("reason", Text, nullable=False),
        Column("new_name", Text, nullable=False),
        Column("former_name", _Id),
    )
    op.create_index("sanctions_by_due", "sanctions", ["due_ms"])
    op.create_index("sanctions_by_former_name", "sanctions", ["former_name"])
    op.create_table(
        "notices",
        Column("account_id", _Id, primary_key=True),
        Column("id", _Id, primary_key=True),
        Column("made_ms", BigInteger, nullable=False),
        Column("notice", LargeBinary, nullable=False),
    )
    op.create_index("notices_by_time", "notices", ["made_ms"])
    op.create_table(
        "announcements",
        Column("id", _Id, primary_key=True),
        Column("starts_ms", BigInteger, nullable=False),
        Column("ends_ms", BigInteger, nullable=False),
        Column("is_told", Boolean, nullable=False),
        Column("announcement", LargeBinary, nullable=False),
    )
    op.create_table(
        "blocked_words",
        Column("word", _Id, primary_key=True),
    )
    op.create_table(
        "account_links",
        Column("account_id", _Id, primary_key=True),
        Column("digest", _Id, primary_key=True),
        Column("kind", Integer, nullable=False),
        Column("seen_ms", BigInteger, nullable=False),
    )
    op.create_index("account_links_by_digest", "account_links", ["digest", "seen_ms"])
    op.create_index("account_links_by_time", "account_links", ["seen_ms"])
    op.create_table(
        "unscreened_matches",
        Column("position", _Position, primary_key=True, autoincrement=False),
        Column("due_ms", BigInteger, nullable=False),
    )
    op.create_index("unscreened_matches_by_due", "unscreened_matches", ["due_ms"])
    op.create_table(
        "screenings",
        Column("account_id", _Id, primary_key=True),
        Column("variant", Integer, primary_key=True, autoincrement=False),
        Column("position", BigInteger, primary_key=True),
        Column("table_id", _Id, nullable=False),
        Column("finished_ms", BigInteger, nullable=False),
        Column("partner_id", _Id, nullable=False),
        Column("opponent_id", _Id, nullable=False),
        Column("evidence", LargeBinary, nullable=False),
    )
    op.create_index("screenings_by_position", "screenings", ["position"])
    op.create_index("screenings_by_time", "screenings", ["finished_ms"])
    op.create_table(
        "screening_scores",
        Column("account_id", _Id, primary_key=True),
        Column("variant", Integer, primary_key=True, autoincrement=False),
        Column("kind", Integer, primary_key=True, autoincrement=False),
        Column("score", Double, nullable=False),
        Column("reported_position", BigInteger, nullable=False),
        Column("scored_ms", BigInteger, nullable=False),
    )
    op.create_index(
        "screening_scores_by_kind", "screening_scores", ["variant", "kind", "scored_ms"]
    )
    op.create_table(
        "coach_questions",
        Column("account_id", _Id, primary_key=True),
        Column("digest", _Id, primary_key=True),
        Column("asked_ms", BigInteger, primary_key=True),
    )
    op.create_index("coach_questions_by_digest", "coach_questions", ["digest"])
    op.create_index("coach_questions_by_time", "coach_questions", ["asked_ms"])
    op.create_table(
        "daily_counts",
        Column("day", Integer, primary_key=True, autoincrement=False),
        Column("name", _Id, primary_key=True),
        Column("count", BigInteger, nullable=False),
    )
    op.create_table(
        "active_days",
        Column("account_id", _Id, primary_key=True),
        Column("day", Integer, nullable=False),
    )
