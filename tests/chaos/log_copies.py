"""Copies of the tables' logs and chats, taken while they are still in Redis.

Packing drops a log's request digests, and then the log leaves Redis. A finished log first stays for
the retry window, on a clock that stops while Redis is away, and so is read many times. A deleted
player's is packed at once, so its end is read from the packed log. The checker trusts a copy only
if it ends at the position that the service gives at the end.
"""

import asyncio
import time
from collections import defaultdict
from contextlib import suppress

from redis.exceptions import RedisError

from bura_table.domain.chat import Chat
from bura_table.storage.keys import pattern_of, table_id_in, table_keys
from bura_table.storage.packing import decompressed, entries_in, frames_of
from bura_table.storage.tombstones import Tombstone

_POLL_SECONDS = 0.5


class LogCopies:
    def __init__(self, redis):
        self.logs = defaultdict(list)
        """By table, each branch of its history that was seen, the last seen last."""
        self.chats = defaultdict(tuple)
        self.seen_at = defaultdict(float)
        """By table, when its log and chat were last read from a primary in good standing."""
        self.lengths_seen_at = defaultdict(dict)
        """By table and by the length of its log, the Unix time at which that was last so read."""
        self.present = set()
        """The tables that `copy_now` last found."""
        self._redis = redis
        self._tombstones = set()

    async def keep_copying(self):
        async with asyncio.TaskGroup() as group:
            for node in self._redis.nodes:
                group.create_task(self._keep_copying_from(node))

    async def copy_now(self):
        self.present = set()
        for node in self._redis.nodes:
            async with node.client() as client:
                self.present.update(await self._copy_from(client))

    async def _keep_copying_from(self, node):
        async with node.client() as client:
            # redis-py sends by `wait_for`, which on Python 3.11 can swallow a cancellation.
            while not asyncio.current_task().cancelling():
                with suppress(RedisError, OSError):
                    await self._copy_from(client)
                await asyncio.sleep(_POLL_SECONDS)

    async def _copy_from(self, client):
        began_at, began_on, role = time.monotonic(), time.time(), await client.role()
        if role[0] != b"master":
            return []
        table_ids = [table_id_in(key.decode()) for key in await client.keys(pattern_of("log"))]
        reads = client.pipeline(transaction=False)
        for keys in map(table_keys, table_ids):
            # In this order, since a chat is deleted with its log and at no other time.
            reads.hget(keys.chat, "messages").lrange(keys.log, 0, -1)
        answers = await reads.execute()
        # A primary that lacks a replica may have been deposed. It acknowledges nothing.
        is_in_good_standing = len(role[2]) == self._redis.replicas
        found = zip(table_ids, answers[::2], answers[1::2], strict=True)
        found = [(table_id, chat, log) for table_id, chat, log in found if log]
        for table_id, chat, log in found:
            self._add_branch(table_id, log)
            if is_in_good_standing and began_at > self.seen_at[table_id]:
                self.chats[table_id] = Chat.decode(b"", chat).messages
                self.seen_at[table_id] = began_at
                self.lengths_seen_at[table_id][len(log)] = began_on
        await self._copy_endings_from(client)
        return [table_id for table_id, *_ in found]

    async def _copy_endings_from(self, client):
        keys = list(set(await client.keys(pattern_of("archive"))) - self._tombstones)
        reads = client.pipeline(transaction=False)
        for key in keys:
            reads.get(key)
        for key, packed in zip(keys, await reads.execute(), strict=True):
            if packed and Tombstone.decode(packed):
                self._tombstones.add(key)
            elif packed:
                self._add_ending(table_id_in(key.decode()), list(entries_in(decompressed(packed))))

    def _add_ending(self, table_id, entries):
        """What was copied before keeps its names and its request digests."""
        seen = next(reversed(self.logs[table_id]), [])
        with_names = list(entries_in(frames_of(seen[:1] + entries[len(seen[:1]) :])))
        goes_on = frames_of(seen) == frames_of(with_names[: len(seen)])
        self._add_branch(table_id, seen + with_names[len(seen) :] if goes_on else with_names)

    def _add_branch(self, table_id, log):
        branches = self.logs[table_id]
        branches[:] = [each for each in branches if each != log[: len(each)]] + [log]


async def stored_logs(redis):
    """Those that Redis holds now."""
    copies = LogCopies(redis)
    await copies.copy_now()
    return {table_id: branches[-1] for table_id, branches in copies.logs.items()}
