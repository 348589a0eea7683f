"""Every finished match's record: those that are in Redis, and then the archive's."""

from collections.abc import AsyncIterator

import structlog
from google.protobuf.timestamp_pb2 import Timestamp

from bura.v1.admin_pb2 import ExportRecordsResponse
from bura_serving.refusals import Reason, Refused
from bura_table.live.tables import Tables
from bura_table.storage.archived import Archive
from bura_table.storage.finished import FinishedTables
from bura_table.storage.tombstones import DAMAGED
from bura_table.wire.messages import finished_match

log = structlog.get_logger()


class Exporter:
    def __init__(self, tables: Tables, finished: FinishedTables, archive: Archive) -> None:
        self._tables = tables
        self._finished = finished
        self._archive = archive

    async def records(self, since: Timestamp | None) -> AsyncIterator[ExportRecordsResponse]:
        """A match that leaves Redis meanwhile is in the archive by the time that is read."""
        sent: set[str] = set()
        unreadable: set[str] = set()
        async for table_id in self._finished.table_ids():
            try:
                if record_json := await self._record_in_redis(table_id, since):
                    sent.add(table_id)
                    yield ExportRecordsResponse(record_json=record_json)
            except Refused as refusal:
                if refusal.reason not in (Reason.TABLE_DAMAGED, Reason.NEWER_FORMAT):
                    raise
                unreadable.add(table_id)
        async for archived in self._archive.export(since):
            unreadable.discard(archived.table_id)
            if archived.table_id not in sent:
                yield ExportRecordsResponse(record_json=archived.record_json)
        for table_id in sorted(unreadable):
            log.warning("left out of an export", table_id=table_id)
            yield ExportRecordsResponse(skipped_table_id=table_id)

    async def _record_in_redis(self, table_id: str, since: Timestamp | None) -> str:
        with self._tables.using(table_id) as table:
            match = await table.finished_log()
            if table.tombstone == DAMAGED:
                raise table.why_missing()
        if not match or not match.latest.match.hand:
            return ""
        if match.latest.setup.is_load_test or match.latest.setup.practice:
            return ""
        ended = finished_match(match.latest).finished_at
        if since and ended.ToNanoseconds() < since.ToNanoseconds():
            return ""
        return await match.record_json()
