"""Players' reports, and operators' actions."""

from sqlalchemy import BigInteger, Column, Index, LargeBinary, Table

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
