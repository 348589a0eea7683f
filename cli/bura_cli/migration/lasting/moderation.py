"""Players' reports, and the audit entries that had not reached an archive."""

from collections.abc import AsyncIterator

from sqlalchemy import Connection

from bura.v1.admin_pb2 import Report
from bura.v1.archive_pb2 import AuditEntry
from bura_cli.migration import old_keys
from bura_cli.migration.job import Job
from bura_cli.migration.lasting.rows import present
from bura_players.moderation import audit, reports
from bura_players.storage.schema import moderation as schema

_CURSOR_BYTES = 26
"""An audit entry was stored after its time and its id."""


async def read_reports(job: Job) -> AsyncIterator[list[Report]]:
    async for page in job.redis.fields(old_keys.REPORTS, 50):
        found = []
        for field, stored in page:
            with job.decoding(old_keys.REPORTS, stored, field):
                report = Report.FromString(stored)
                seats = report.reporter_seat, report.reported_seat
                if not report.id or max(seats) >= len(report.table.players):
                    raise ValueError
                found.append(report)
        yield found


async def write_reports(job: Job, batch: list[Report]) -> int:
    def write(connection: Connection) -> int:
        stored = present(connection, schema.reports.c.id, (each.id for each in batch))
        new = {each.id: each for each in batch if each.id not in stored}
        for report in new.values():
            reports.insert(connection, report)
        return len(new)

    return await job.sql(write)


async def read_audit_entries(job: Job) -> AsyncIterator[list[AuditEntry]]:
    for key in old_keys.AUDIT_LOGS:
        async for page in job.redis.members(key):
            found = []
            for stored in page:
                with job.decoding(key, stored, stored[:_CURSOR_BYTES].hex().encode()):
                    entry = AuditEntry.FromString(stored[_CURSOR_BYTES:])
                    if audit.cursor_of(entry) != stored[:_CURSOR_BYTES]:
                        raise ValueError
                    found.append(entry)
            yield found


async def write_audit_entries(job: Job, batch: list[AuditEntry]) -> int:
    def write(connection: Connection) -> int:
        ids = {each.id.encode() for each in batch}
        stored = present(connection, schema.audit_entries.c.id, ids)
        audit.append(connection, batch)
        return len(ids - stored)

    return await job.sql(write)
