"""Staff, what they do, and what players report."""

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, LargeBinary, Table, Text

from bura_players.storage.schema.base import Id, metadata

audit_entries = Table(
    "audit_entries",
    metadata,
    Column("id", LargeBinary, primary_key=True),
    Column("made_ms", BigInteger, nullable=False),
    Column("account_id", Id, nullable=False),
    Column("entry", LargeBinary, nullable=False),
    Index("audit_entries_by_time", "made_ms", "id"),
    Index("audit_entries_by_account", "account_id", "made_ms", "id"),
)

reports = Table(
    "reports",
    metadata,
    Column("id", Id, primary_key=True),
    Column("made_ms", BigInteger, nullable=False),
    Column("table_id", Id, nullable=False),
    Column("reporter_id", Id, nullable=False),
    Column("reported_id", Id, nullable=False),
    Column("report", LargeBinary, nullable=False),
    Index("reports_by_table", "table_id"),
)
"""An id starts with the time, so they sort oldest first."""

report_seats = Table(
    "report_seats",
    metadata,
    Column("account_id", Id, primary_key=True),
    Column("report_id", Id, primary_key=True),
    Index("report_seats_by_report", "report_id"),
)
"""Everyone at a report's table, since it holds their names and their chat."""

staff = Table(
    "staff",
    metadata,
    Column("account_id", Id, primary_key=True),
    Column("role", Integer, nullable=False),
    Column("granted_ms", BigInteger, nullable=False),
    Column("totp_key", LargeBinary, nullable=False),
    Column("used_step", BigInteger, nullable=False),
)
"""`role` is a bura.v1.StaffRole. One that is taken away stays as 0, with no key, so that a restore
cannot bring it back. `used_step` is the time step of the last code that was accepted."""

sanctions = Table(
    "sanctions",
    metadata,
    Column("account_id", Id, primary_key=True),
    Column("id", Id, primary_key=True),
    Column("kind", Integer, nullable=False),
    Column("made_ms", BigInteger, nullable=False),
    Column("until_ms", BigInteger),
    Column("ended_ms", BigInteger),
    Column("due_ms", BigInteger),
    Column("reason", Text, nullable=False),
    Column("new_name", Text, nullable=False),
    Column("former_name", Id),
    Index("sanctions_by_due", "due_ms"),
    Index("sanctions_by_former_name", "former_name"),
)
"""One is in force before `until_ms`, which is null if it never was or has been ended. `due_ms` is
when to lift a ban. `former_name` is a digest of the name that a rename took away."""

notices = Table(
    "notices",
    metadata,
    Column("account_id", Id, primary_key=True),
    Column("id", Id, primary_key=True),
    Column("made_ms", BigInteger, nullable=False),
    Column("notice", LargeBinary, nullable=False),
    Index("notices_by_time", "made_ms"),
)
"""Until the player dismisses them."""

announcements = Table(
    "announcements",
    metadata,
    Column("id", Id, primary_key=True),
    Column("starts_ms", BigInteger, nullable=False),
    Column("ends_ms", BigInteger, nullable=False),
    Column("is_told", Boolean, nullable=False),
    Column("announcement", LargeBinary, nullable=False),
)
"""`is_told` says that the feed has told of its start."""

blocked_words = Table(
    "blocked_words",
    metadata,
    Column("word", Id, primary_key=True),
)

account_links = Table(
    "account_links",
    metadata,
    Column("account_id", Id, primary_key=True),
    Column("digest", Id, primary_key=True),
    Column("kind", Integer, nullable=False),
    Column("seen_ms", BigInteger, nullable=False),
    Index("account_links_by_digest", "digest", "seen_ms"),
    Index("account_links_by_time", "seen_ms"),
)
"""Keyed digests of the networks and devices that each account has used."""
