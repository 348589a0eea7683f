"""Tables in Redis."""

import secrets
import time
from collections.abc import Callable
from typing import NamedTuple

from bura_rules.match import StopReason
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_table.keys import SHARD_KEYS, SHARDS, TableKeys
from bura_table.messages import result_report
from bura_table.packing import pack_archive, pack_news, unpack_archive
from bura_table.schedule import next_duty
from bura_table.settings import TableSettings
from bura_table.state import TableState

_COMMIT = Script(__file__, "commit")
_SYNC = Script(__file__, "sync", when_full=True)
_SWEEP = Script(__file__, "sweep")
_ARCHIVE = Script(__file__, "archive", when_full=True)
_DELIVERED = Script(__file__, "delivered", when_full=True)

_LONGEST_GUESS_SECONDS = 1.0


class Reading(NamedTuple):
    entries: list[bytes]
    continues: bool
    """Whether they follow the state that was given. If not, they are the whole log."""
    archived: bool
    connected: int


class Sweep(NamedTuple):
    table_ids: list[str]
    results: list[bytes]


class TableStore:
    def __init__(
        self, redis: Redis, settings: TableSettings, now: Callable[[], float] = time.monotonic
    ) -> None:
        self.subscriptions = redis.subscriptions
        self._redis = redis
        self._settings = settings
        self._replica = secrets.token_hex(4)
        self._local_now = now
        self._clocks = [(0, now())] * SHARDS

    def now(self, shard: int) -> int:
        """The shard's clock, in milliseconds: its last reading, plus up to a second since."""
        reading, read_at = self._clocks[shard]
        return reading + int(min(self._local_now() - read_at, _LONGEST_GUESS_SECONDS) * 1000)

    async def commit(
        self, keys: TableKeys, base: TableState | None, steps: list[TableState]
    ) -> bool:
        """Stores `steps` if the log still ends at `base`. If not, catch up and decide again."""
        last = steps[-1] if steps else base
        assert last is not None
        shard = SHARD_KEYS[keys.shard]
        reply = await self._redis.run(
            _COMMIT,
            (keys.log, keys.archive, shard.clock, shard.deadlines, shard.outbox, keys.channel),
            keys.id,
            base.head if base else b"",
            last.at,
            next_duty(last, self._settings).stored_deadline,
            result_report(last).SerializeToString() if steps and last.match.is_over else b"",
            pack_news(steps) if steps else b"",
            *[step.entry for step in steps],
            durable=True,
        )
        if isinstance(reply, int):
            self._set_clock(keys.shard, reply)
        return bool(reply == b"stored")

    async def read(self, keys: TableKeys, after: TableState | None, seats_here: int) -> Reading:
        extent, entries, connected, now = await self._redis.run(
            _SYNC,
            (keys.log, keys.archive, SHARD_KEYS[keys.shard].clock, keys.presence, keys.channel),
            after.length if after else 0,
            after.head if after else b"",
            self._replica,
            seats_here,
        )
        if now > self.now(keys.shard):
            self._set_clock(keys.shard, now)
        if extent == b"archive":
            return Reading(unpack_archive(entries[0]), False, True, connected)
        return Reading(entries, extent == b"rest", False, connected)

    async def archive(self, keys: TableKeys, history: list[TableState]) -> None:
        """With no history, forgets a deadline whose table has gone."""
        head, packed, keep_seconds = b"", b"", self._settings.record_days * 86_400
        if history:
            head, packed = history[-1].head, pack_archive(state.entry for state in history)
            if (stop := history[-1].match.stop) and stop.reason is StopReason.ABORTED:
                keep_seconds = min(keep_seconds, self._settings.retry_window)
        await self._redis.run(
            _ARCHIVE,
            (keys.log, keys.archive, keys.presence, SHARD_KEYS[keys.shard].deadlines),
            *(keys.id, head, packed, max(1, int(keep_seconds * 1000))),
        )

    async def sweep(self, shard: int, advance: bool, most: int) -> Sweep:
        """Durable, so that no result is delivered that a failover could still take back."""
        now, table_ids, results = await self._redis.run(
            _SWEEP, SHARD_KEYS[shard], int(advance), most, durable=True
        )
        self._set_clock(shard, now)
        return Sweep([table_id.decode() for table_id in table_ids], results)

    async def mark_delivered(self, shard: int, result: bytes) -> None:
        await self._redis.run(_DELIVERED, [SHARD_KEYS[shard].outbox], result)

    def _set_clock(self, shard: int, reading: int) -> None:
        self._clocks[shard] = (reading, self._local_now())
