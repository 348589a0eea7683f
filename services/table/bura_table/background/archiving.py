"""The archive as a consumer of results, and moving over the matches that were there before it."""

import asyncio
import random
import time
from contextlib import suppress

import structlog

from bura.internal.v1 import archiving_pb2 as api
from bura_serving.refusals import Reason, Refused
from bura_serving.runtime.slicing import in_slices
from bura_serving.runtime.tasks import report_failure
from bura_table import metrics
from bura_table.background.relay import TOMBSTONE_SECONDS, Receipt
from bura_table.domain.timeline import unix_times
from bura_table.live.records import WholeLog
from bura_table.live.tables import Tables
from bura_table.storage.archived import Archive, nameless_log
from bura_table.storage.consumer_outbox import ConsumerOutbox
from bura_table.storage.finished import FinishedTables
from bura_table.storage.keys import TableKeys
from bura_table.storage.store import TableStore
from bura_table.storage.tombstones import Tombstone
from bura_table.wire.messages import finished_at, finished_match
from bura_table.wire.timelines import archived_events
from bura_wire.times import time_to_proto

log = structlog.get_logger()

_MOVES_AT_ONCE = 4
_RETRY_SECONDS = 2
_MIN_REST_SECONDS, _MAX_REST_SECONDS = 10, 3600
_REST_PER_SECOND_OF_WORK = 100


class ArchiveConsumer:
    name = "archive"

    def __init__(self, archive: Archive, finished: FinishedTables) -> None:
        self._archive = archive
        self._finished = finished

    async def receive(self, keys: TableKeys, match: WholeLog, keep_until: float = 0) -> Receipt:
        """A failover can lose a commit, so only a later confirmation lets a match leave Redis.

        `keep_until` is for a match from before there was an archive.
        """
        if (wait := await self._archive.confirm(keys.id)) is None:
            wait = await self._store(keys, match, keep_until)
        if wait:
            return Receipt(ask_again_in=wait)
        final = match.latest
        result = finished_match(final).result
        return Receipt(Tombstone(final.position.tag, final.setup.secret_hash, result).encode())

    async def _store(self, keys: TableKeys, match: WholeLog, keep_until: float) -> float:
        final, entries = match
        pauses = await self._finished.pauses(keys.shard)
        times = await in_slices(unix_times(final.setup, entries, pauses))
        request = api.StoreMatchRequest(
            match=finished_match(final),
            never_started=not final.match.hand,
            moved_over=bool(keep_until),
            keep_until=time_to_proto(keep_until) if keep_until else None,
        )
        details = request.details
        details.record_json, details.log = await match.record_json(), nameless_log(entries)
        details.timeline.opened_at.FromMilliseconds(times[0])
        details.timeline.events.extend(await in_slices(archived_events(entries, times)))
        wait = await self._archive.store(request)
        metrics.ARCHIVED.inc()
        log.info("match archived", table_id=keys.id)
        return wait


class ArchiveBackfill:
    """Scans for packed logs that no outbox knows of. It needs no cursor: what has moved is gone."""

    def __init__(
        self,
        consumer: ArchiveConsumer,
        outbox: ConsumerOutbox,
        tables: Tables,
        store: TableStore,
        finished: FinishedTables,
    ) -> None:
        self._consumer = consumer
        self._outbox = outbox
        self._tables = tables
        self._store = store
        self._finished = finished
        self._woken = asyncio.Event()
        self._confirm_in = 0.0
        """Seconds until the archive can confirm all that this scan has given it."""

    def wake(self) -> None:
        self._woken.set()

    async def keep_moving(self) -> None:
        """It scans again now and then, for what a replica with no archive has packed since."""
        while True:
            self._woken.clear()
            began, self._confirm_in = time.monotonic(), 0
            await self._scan()
            rest = (time.monotonic() - began) * _REST_PER_SECOND_OF_WORK
            rest = self._confirm_in or min(max(rest, _MIN_REST_SECONDS), _MAX_REST_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(rest):
                    await self._woken.wait()

    async def _scan(self) -> None:
        cursor = ""
        while True:
            try:
                following, summaries = await self._finished.scan("archive", cursor)
            except Refused:
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            left = [each.keys.id for each in summaries if each.is_packed and not each.is_in_outbox]
            random.shuffle(left)  # So that replicas on the same page share its work.
            await asyncio.gather(*(self._move_all(left) for _ in range(_MOVES_AT_ONCE)))
            if not (cursor := following):
                return

    async def _move_all(self, table_ids: list[str]) -> None:
        while table_ids:
            table_id = table_ids.pop()
            if self._store.is_held or not await self._is_dealt_with(table_id):
                table_ids.append(table_id)
                await asyncio.sleep(_RETRY_SECONDS)

    async def _is_dealt_with(self, table_id: str) -> bool:
        try:
            await self._move(table_id)
        except Refused as refusal:
            return refusal.reason in (Reason.TABLE_DAMAGED, Reason.NEWER_FORMAT)
        except Exception as error:  # It stays in Redis, and the next scan tries again.
            report_failure(error, table_id=table_id)
        return True

    async def _move(self, table_id: str) -> None:
        ttl_ms = (await self._finished.summary(table_id)).ttl_ms
        with self._tables.using(table_id) as table:
            match = await table.finished_log()
            if match and not match.latest.setup.is_load_test:
                keep_until = time.time() + max(0, ttl_ms) / 1000
                receipt = await self._consumer.receive(table.keys, match, keep_until)
                self._confirm_in = max(self._confirm_in, receipt.ask_again_in)
                if receipt.tombstone:
                    seconds = finished_at(match.latest) + TOMBSTONE_SECONDS - time.time()
                    await self._outbox.remove(table.keys, receipt.tombstone, seconds)
