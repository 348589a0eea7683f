"""The event store: tables' logs in Redis, and the deadlines, outboxes and chat beside them."""

import secrets
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.refusals import Reason, Refused
from bura_table import metrics
from bura_table.domain.absence import Attendance
from bura_table.domain.chat import MAX_SEATS, Chat, chat_closed
from bura_table.domain.state import TableState, request_digest
from bura_table.storage.consumer_outbox import LEASE_MS, Backlog
from bura_table.storage.keys import SHARD_KEYS, SHARDS, TableKeys
from bura_table.storage.tombstones import DAMAGED, DAMAGED_SECONDS, Tombstone

_COMMIT = Script(__file__, "unix_ms", "enqueue", "commit")
_SYNC = Script(__file__, "log", "sync", when_full=True)
_SET_ASIDE = Script(__file__, "log", "unix_ms", "enqueue", "set_aside", when_full=True)
_CHAT = Script(__file__, "chat")
_SWEEP = Script(__file__, "unix_ms", "sweep")

_MAX_EXTRAPOLATION_SECONDS = 1.0


class StoredTable(NamedTuple):
    entries: list[bytes]
    is_suffix: bool
    """Whether they follow the state that was given. If not, they are the whole log, if any."""
    packed: bytes
    """The log of a finished table, in place of its entries."""
    tombstone: Tombstone | None
    attendance: Attendance
    chat: Chat


class Sweep(NamedTuple):
    table_ids: list[str]
    overdue: int
    backlogs: dict[str, Backlog]
    """By the outbox's key."""


class TableStore:
    def __init__(
        self,
        redis: Redis,
        now: Callable[[], float] = time.monotonic,
        claim_after: float = 0,
        warn_after: float = 0,
    ) -> None:
        self.subscriptions = redis.subscriptions
        self._waits_ms = int(claim_after * 1000), int(warn_after * 1000)
        self._redis = redis
        self._replica = secrets.token_hex(4)
        self._local_now = now
        self._clocks = [(0, now())] * SHARDS

    def forget_clocks(self) -> None:
        self._clocks = [(0, self._local_now())] * SHARDS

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
    ) -> bool:
        """Compare-and-append: stores `steps` if the log still ends at `base`.

        The same script sets the table's deadline, and puts a match that ends in the outboxes. False
        means that another writer came first, or that the steps' time is stale: sync, and decide
        again.
        """
        last = steps[-1] if steps else base
        assert last is not None
        shard, began = SHARD_KEYS[keys.shard], time.perf_counter()
        own = (keys.log, keys.archive, shard.clock, shard.deadlines, keys.presence, keys.channel)
        reply = await self._redis.run(
            _COMMIT,
            (*own, *_outboxes_for(keys, last)) if steps and last.match.is_over else own,
            keys.id,
            self._replica,
            base.head if base else b"",
            min(last.at, self.now(keys.shard)),
            deadline,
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
        chat: Chat,
    ) -> StoredTable:
        """Also renews this replica's presence lease for `local_seats`, unless that is None."""
        extent, entries, connected, now, changed_chat, mutes, blocks, times = await self._redis.run(
            _SYNC,
            (
                keys.log,
                keys.archive,
                SHARD_KEYS[keys.shard].clock,
                keys.presence,
                keys.chat,
                keys.mutes,
                keys.options,
                keys.seen,
                keys.channel,
            ),
            after.length if after else 0,
            after.head if after else b"",
            self._replica,
            "" if local_seats is None else local_seats,
            chat.version,
        )
        chat = Chat.decode(*changed_chat) if changed_chat else chat
        chat = chat._replace(mutes=mutes, blocks=blocks)
        times = tuple([int(at or 0) for at in times or ()])
        attendance = Attendance(connected, times[:MAX_SEATS], times[MAX_SEATS:], *self._waits_ms)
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
    ) -> bool:
        """Keeps a copy of a damaged log, and ends the log at `final`, whose entry may be new.

        With no `final` a tombstone replaces the log. False means that the log has changed.
        """
        shard = SHARD_KEYS[keys.shard]
        own = (keys.log, keys.damaged, keys.archive, keys.channel, shard.clock, shard.deadlines)
        return bool(
            await self._redis.run(
                _SET_ASIDE,
                (*own, *_outboxes_for(keys, final)),
                *(keys.id, len(damaged), damaged[-1], DAMAGED_SECONDS * 1000),
                *((final.length, final.entry) if final else (0, DAMAGED.encode())),
                durable=True,
            )
        )

    async def sweep(
        self, shard: int, advance_clock: bool, limit: int, unwanted: Iterable[str]
    ) -> Sweep:
        """Leases the tables that are due, and counts what the outboxes hold."""
        keys = SHARD_KEYS[shard]
        now, table_ids, overdue, counts = await self._redis.run(
            _SWEEP,
            (keys.clock, keys.deadlines, *keys.outboxes),
            *(int(advance_clock), limit, LEASE_MS),
            *unwanted,
            durable=True,
        )
        self._set_clock(shard, now)
        backlogs = {key: Backlog(*each) for key, each in zip(keys.outboxes, counts, strict=True)}
        return Sweep([table_id.decode() for table_id in table_ids], overdue, backlogs)

    async def add_chat_message(self, keys: TableKeys, seat: int, request_id: str, text: str) -> int:
        """Returns the message's number."""
        message = seat, request_digest(seat, request_id).hex(), text
        outcome, number = await self._redis.run(
            _CHAT, (keys.log, keys.chat, keys.channel), *message, durable=True
        )
        if outcome == b"closed":
            raise chat_closed()
        if outcome == b"wait":
            raise Refused(Reason.TOO_MANY_MESSAGES, "You are writing too fast.", number / 1000)
        return int(number)

    def _set_clock(self, shard: int, reading: int) -> None:
        self._clocks[shard] = (reading, self._local_now())


def _outboxes_for(keys: TableKeys, final: TableState | None) -> tuple[str, ...]:
    """Every table has seats to free, but a load test is not kept, nor what cannot be read."""
    shard = SHARD_KEYS[keys.shard]
    return shard.outboxes if final and not final.setup.is_load_test else (shard.matchmaker_outbox,)
