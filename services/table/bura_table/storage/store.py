"""The event store: tables' logs in Redis, and the deadlines, outbox and chat beside them."""

import secrets
import time
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.refusals import Reason, Refused
from bura_table import metrics
from bura_table.domain.absence import Attendance
from bura_table.domain.chat import Chat, mute_bit
from bura_table.domain.state import TableState, request_digest
from bura_table.storage.keys import SHARD_KEYS, SHARDS, TableKeys, outbox_key
from bura_table.storage.tombstones import DAMAGED, Tombstone

_COMMIT = Script(__file__, "unix_ms", "enqueue", "commit")
_SYNC = Script(__file__, "log", "sync", when_full=True)
_SET_ASIDE = Script(__file__, "log", "unix_ms", "enqueue", "set_aside", when_full=True)
_CHAT = Script(__file__, "chat")
_SWEEP = Script(__file__, "sweep")
_DELIVERED = Script(__file__, "delivered", when_full=True)

_MAX_EXTRAPOLATION_SECONDS = 1.0


class StoredTable(NamedTuple):
    entries: list[bytes]
    is_suffix: bool
    """Whether they follow the state that was given. If not, they are the whole log, if any."""
    packed: bytes
    """The log of a finished table, in place of its entries."""
    tombstone: Tombstone | None
    attendance: Attendance
    chat: Chat | None
    """None if it has not changed."""


class Sweep(NamedTuple):
    table_ids: list[str]
    results: list[bytes]
    overdue: int


class TableStore:
    def __init__(
        self,
        redis: Redis,
        consumers: Sequence[str] = (),
        now: Callable[[], float] = time.monotonic,
        claim_after: float = 0,
    ) -> None:
        """Each of `consumers` gets an outbox entry for each result, as the matchmaker does."""
        self.subscriptions = redis.subscriptions
        self._consumers = consumers
        self._claim_after_ms = int(claim_after * 1000)
        self._redis = redis
        self._replica = secrets.token_hex(4)
        self._local_now = now
        self._clocks = [(0, now())] * SHARDS

    def forget_clocks(self) -> None:
        self._clocks = [(0, self._local_now())] * SHARDS

    def outboxes(self, shard: int) -> list[str]:
        return [outbox_key(shard, consumer) for consumer in self._consumers]

    def now(self, shard: int) -> int:
        """The shard's clock, in milliseconds: its last reading, plus up to a second since."""
        reading, read_at = self._clocks[shard]
        return reading + int(min(self._local_now() - read_at, _MAX_EXTRAPOLATION_SECONDS) * 1000)

    async def commit(
        self,
        keys: TableKeys,
        base: TableState | None,
        steps: list[TableState],
        deadline: int,
        result: bytes | None,
    ) -> bool:
        """Compare-and-append: stores `steps` if the log still ends at `base`.

        The same script sets the table's deadline, and puts any `result` in the outbox. False means
        that another writer came first, or that the steps' time is stale: sync, and decide again.
        """
        last = steps[-1] if steps else base
        assert last is not None
        shard, began = SHARD_KEYS[keys.shard], time.perf_counter()
        due = _deadlines_and_outbox(keys, last.setup.is_house_table)
        outboxes = self.outboxes(keys.shard) if result and not last.setup.is_load_test else ()
        reply = await self._redis.run(
            _COMMIT,
            (keys.log, keys.archive, shard.clock, *due, keys.presence, keys.channel, *outboxes),
            keys.id,
            self._replica,
            base.head if base else b"",
            min(last.at, self.now(keys.shard)),
            deadline,
            result or b"",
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
        self,
        keys: TableKeys,
        after: TableState | None,
        local_seats: int | None,
        chat_version: bytes,
    ) -> StoredTable:
        """Also renews this replica's presence lease for `local_seats`, unless that is None."""
        extent, entries, connected, now, changed_chat, seen = await self._redis.run(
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
            "" if local_seats is None else local_seats,
            chat_version,
        )
        chat = Chat.decode(*changed_chat) if changed_chat else None
        safe_until = tuple([int(at or 0) + self._claim_after_ms for at in seen or ()])
        attendance = Attendance(connected, safe_until, self._claim_after_ms)
        if now > self.now(keys.shard):
            self._set_clock(keys.shard, now)
        if extent != b"archive":
            return StoredTable(entries, extent == b"rest", b"", None, attendance, chat)
        tombstone = Tombstone.decode(entries[0])
        return StoredTable([], False, b"" if tombstone else entries[0], tombstone, attendance, chat)

    async def set_aside(
        self,
        keys: TableKeys,
        damaged: list[bytes],
        final: TableState | None,
        result: bytes,
        keep_seconds: float,
    ) -> bool:
        """Keeps a copy of a damaged log, and ends the log at `final`, whose entry may be new.

        With no `final` a tombstone replaces the log. False means that the log has changed.
        """
        shard = SHARD_KEYS[keys.shard]
        is_house = bool(final and final.setup.is_house_table)
        own = (keys.log, keys.damaged, keys.archive, keys.channel, shard.clock)
        return bool(
            await self._redis.run(
                _SET_ASIDE,
                (*own, *_deadlines_and_outbox(keys, is_house), *self.outboxes(keys.shard)),
                *(keys.id, len(damaged), damaged[-1], max(1, int(keep_seconds * 1000)), result),
                *((final.length, final.entry) if final else (0, DAMAGED.encode())),
                durable=True,
            )
        )

    async def sweep(
        self, shard: int, advance_clock: bool, limit: int, unwanted: Iterable[str | bytes]
    ) -> Sweep:
        """Leases what is due. Durable, so that no failover can roll back a delivered result."""
        now, table_ids, results, overdue = await self._redis.run(
            _SWEEP, SHARD_KEYS[shard], int(advance_clock), limit, *unwanted, durable=True
        )
        self._set_clock(shard, now)
        return Sweep([table_id.decode() for table_id in table_ids], results, overdue)

    async def mark_delivered(self, shard: int, result: bytes) -> None:
        keys = SHARD_KEYS[shard]
        await self._redis.run(_DELIVERED, [keys.outbox, keys.house_outbox], result)

    async def add_chat_message(self, keys: TableKeys, seat: int, request_id: str, text: str) -> int:
        """Returns the message's number."""
        return await self._change_chat(
            keys, "say", seat, request_digest(seat, request_id).hex(), text
        )

    async def mute(self, keys: TableKeys, listener: int, speaker: int, muted: bool) -> None:
        await self._change_chat(keys, "mute", mute_bit(listener, speaker), int(muted))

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


def _deadlines_and_outbox(keys: TableKeys, is_house_table: bool) -> tuple[str, str]:
    shard = SHARD_KEYS[keys.shard]
    if is_house_table:
        return shard.house_deadlines, shard.house_outbox
    return shard.deadlines, shard.outbox
