"""The archive as a consumer of results, and moving over the matches that were there before it."""

import structlog

from bura.internal.v1 import archiving_pb2 as api
from bura_serving.runtime.slicing import in_slices
from bura_table import metrics
from bura_table.background.relay import Receipt
from bura_table.domain.timeline import unix_times
from bura_table.live.records import WholeLog
from bura_table.storage.archived import Archive, nameless_log
from bura_table.storage.finished import FinishedTables
from bura_table.storage.keys import TableKeys
from bura_table.storage.tombstones import Tombstone
from bura_table.wire.messages import finished_match
from bura_table.wire.timelines import archived_events

log = structlog.get_logger()


class ArchiveConsumer:
    name = "archive"

    def __init__(self, archive: Archive, finished: FinishedTables) -> None:
        self._archive = archive
        self._finished = finished

    async def receive(self, keys: TableKeys, match: WholeLog) -> Receipt:
        """A failover can lose a commit, so only a later confirmation lets a match leave Redis."""
        if (wait := await self._archive.confirm(keys.id)) is None:
            wait = await self._store(keys, match)
        if wait:
            return Receipt(ask_again_in=wait)
        final = match.latest
        result = finished_match(final).result
        return Receipt(Tombstone(final.position.tag, final.setup.secret_hash, result).encode())

    async def _store(self, keys: TableKeys, match: WholeLog) -> float:
        final, entries = match
        pauses = await self._finished.pauses(keys.shard)
        times = await in_slices(unix_times(final.setup, entries, pauses))
        request = api.StoreMatchRequest(
            match=finished_match(final),
            never_started=not final.match.hand,
        )
        details = request.details
        details.record_json, details.log = await match.record_json(), nameless_log(entries)
        details.timeline.opened_at.FromMilliseconds(times[0])
        details.timeline.events.extend(await in_slices(archived_events(entries, times)))
        wait = await self._archive.store(request)
        metrics.ARCHIVED.inc()
        log.info("match archived", table_id=keys.id)
        return wait
