"""The players service as a consumer of finished matches: it keeps them, and rates them."""

import structlog

from bura.internal.v1.archiving_pb2 import StoreMatchRequest
from bura_serving.redis.client import StorageUnavailable
from bura_serving.redis.store_watch import StoreWatch
from bura_serving.refusals import players_unavailable
from bura_serving.runtime.slicing import in_slices
from bura_table import metrics
from bura_table.background.erasing import Eraser
from bura_table.domain.state import TableState
from bura_table.domain.timeline import Pause, unix_times
from bura_table.live.live_table import LiveTable
from bura_table.live.records import WholeLog
from bura_table.storage.archived import Archive, Receipt, nameless_log
from bura_table.storage.finished import FinishedTables
from bura_table.wire.messages import finished_match
from bura_table.wire.timelines import archived_events

log = structlog.get_logger()


class ArchiveConsumer:
    name = "archive"

    def __init__(
        self, archive: Archive, finished: FinishedTables, eraser: Eraser, watch: StoreWatch
    ) -> None:
        self._archive = archive
        self._finished = finished
        self._eraser = eraser
        self._watch = watch

    def wants(self, final: TableState | None) -> bool:
        return final is not None and not final.setup.is_load_test

    async def receive(self, table: LiveTable, final: TableState | None) -> float:
        """A failover can lose a commit, so only a later confirmation lets a match leave Redis."""
        if not self._watch.is_own_store:
            raise players_unavailable()
        receipt = await self._archive.confirm(table.keys.id) or await self._store(table)
        for account_id in receipt.erased_ids:
            await self._eraser.erase_from(table, account_id)
        return receipt.confirm_in

    async def _store(self, table: LiveTable) -> Receipt:
        if not (match := await table.finished_log()):  # It has gone since it was read.
            raise StorageUnavailable
        pauses = await self._finished.pauses(table.keys.shard)
        receipt = await self._archive.store(await match_to_store(match, pauses))
        metrics.ARCHIVED.inc()
        log.info("match archived", table_id=table.keys.id)
        return receipt


async def match_to_store(match: WholeLog, pauses: list[Pause]) -> StoreMatchRequest:
    final, entries = match
    times = await in_slices(unix_times(final.setup, entries, pauses))
    request = StoreMatchRequest(match=finished_match(final), never_started=not final.match.hand)
    details = request.details
    details.record_json, details.log = await match.record_json(), nameless_log(entries)
    details.timeline.opened_at.FromMilliseconds(times[0])
    details.timeline.events.extend(await in_slices(archived_events(entries, times)))
    return request
