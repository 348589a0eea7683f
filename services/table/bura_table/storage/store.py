"""Tables in Redis."""

import secrets
import time
from collections.abc import AsyncIterator, Callable
from typing import NamedTuple

from bura_rules.match import StopReason
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.refusals import Reason, Refused
from bura_table import metrics
from bura_table.domain.chat import Chat, mute_bit
from bura_table.domain.schedule import next_duty
from bura_table.domain.state import TableState, request_digest
from bura_table.settings import TableSettings
from bura_table.storage.keys import SHARD_KEYS, SHARDS, TableKeys, pattern_of, table_id_in
from bura_table.storage.packing import pack_archive, pack_news, unpack_archive
from bura_table.wire.messages import result_report

_COMMIT = Script(__file__, "commit")
_SYNC = Script(__file__, "sync", when_full=True)
_CHAT = Script(__file__, "chat")
_SWEEP = Script(__file__, "sweep")
_ARCHIVE = Script(__file__, "archive", when_full=True)
_DELIVERED = Script(__file__, "delivered", when_full=True)

_LONGEST_GUESS_SECONDS = 1.0
_LOAD_TEST_RECORD_SECONDS = 3600


class Reading(NamedTuple):
    entries: list[bytes]
    continues: bool
    """Whether they follow the state that was given. If not, they are the whole log."""
    archived: bool
    connected: int
    chat: Chat | None
    """None if it has not changed."""


class Sweep(NamedTuple):
    table_ids: list[str]
    results: list[bytes]
    overdue: int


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
        shard, began = SHARD_KEYS[keys.shard], time.perf_counter()
        reply = await self._redis.run(
            _COMMIT,
            (keys.log, keys.archive, *shard, keys.presence, keys.channel),
            keys.id,
            self._replica,
            base.head if base else b"",
            last.at,
            next_duty(last, self._settings).stored_deadline,
            result_report(last) if steps and last.match.is_over else b"",
            pack_news(steps) if steps else b"",
            *[step.entry for step in steps],
            durable=True,
        )
        metrics.COMMIT_SECONDS.observe(time.perf_counter() - began)
        if isinstance(reply, int):
            self._set_clock(keys.shard, reply)
        elif reply == b"conflict":
            metrics.CONFLICTS.inc()
        return bool(reply == b"stored")

    async def read(
        self, keys: TableKeys, after: TableState | None, seats_here: int | None, chat_version: bytes
    ) -> Reading:
        """With no `seats_here`, it leaves this replica's word on presence as it is."""
        extent, entries, connected, now, changed_chat = await self._redis.run(
            _SYNC,
            (
                keys.log,
                keys.archive,
                SHARD_KEYS[keys.shard].clock,
                keys.presence,
                keys.chat,
                keys.channel,
            ),
            after.length if after else 0,
            after.head if after else b"",
            self._replica,
            "" if seats_here is None else seats_here,
            chat_version,
        )
        chat = Chat.decode(*changed_chat) if changed_chat else None
        if now > self.now(keys.shard):
            self._set_clock(keys.shard, now)
        if extent == b"archive":
            return Reading(unpack_archive(entries[0]), False, True, connected, chat)
        return Reading(entries, extent == b"rest", False, connected, chat)

    async def archive(self, keys: TableKeys, history: list[TableState]) -> None:
        """With no history, forgets a deadline whose table has gone."""
        head, packed, keep_seconds = b"", b"", self._settings.record_days * 86_400
        if history:
            head, packed = history[-1].head, pack_archive(state.entry for state in history)
            if (stop := history[-1].match.stop) and stop.reason is StopReason.ABORTED:
                keep_seconds = min(keep_seconds, self._settings.retry_window)
            if history[-1].setup.is_load_test:
                keep_seconds = min(keep_seconds, _LOAD_TEST_RECORD_SECONDS)
        await self._redis.run(
            _ARCHIVE,
            (keys.log, keys.archive, keys.presence, keys.chat, SHARD_KEYS[keys.shard].deadlines),
            *(keys.id, head, packed, max(1, int(keep_seconds * 1000))),
        )

    async def sweep(self, shard: int, advance: bool, most: int) -> Sweep:
        """Durable, so that no result is delivered that a failover could still take back."""
        now, table_ids, results, overdue = await self._redis.run(
            _SWEEP, SHARD_KEYS[shard], int(advance), most, durable=True
        )
        self._set_clock(shard, now)
        return Sweep([table_id.decode() for table_id in table_ids], results, overdue)

    async def mark_delivered(self, shard: int, result: bytes) -> None:
        await self._redis.run(_DELIVERED, [SHARD_KEYS[shard].outbox], result)

    async def say(self, keys: TableKeys, seat: int, request_id: str, text: str) -> int:
        """Returns the message's number."""
        return await self._change_chat(
            keys, "say", seat, request_digest(seat, request_id).hex(), text
        )

    async def mute(self, keys: TableKeys, listener: int, speaker: int, muted: bool) -> None:
        await self._change_chat(keys, "mute", mute_bit(listener, speaker), int(muted))

    async def table_ids(self) -> AsyncIterator[str]:
        """Each once. Logs come first, so that a table archived meanwhile is not missed."""
        seen: set[str] = set()
        for name in ("log", "archive"):
            async for keys in self._redis.scan(pattern_of(name)):
                for table_id in set(map(table_id_in, keys)) - seen:
                    seen.add(table_id)
                    yield table_id

    async def _change_chat(self, keys: TableKeys, *change: str | int) -> int:
        outcome, number = await self._redis.run(
            _CHAT, (keys.log, keys.chat, keys.channel), *change, durable=True
        )
        if outcome == b"closed":
            raise Refused(Reason.CHAT_CLOSED, "The match is over, and its chat has closed.")
        if outcome == b"wait":
            raise Refused(Reason.TOO_MANY_MESSAGES, "You are writing too fast.", number / 1000)
        return int(number)

    def _set_clock(self, shard: int, reading: int) -> None:
        self._clocks[shard] = (reading, self._local_now())
