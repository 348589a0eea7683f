"""What a table keeps beside its log: its mutes and blocks, and what a claim is judged by."""

from typing import Any

from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_table.domain.chat import chat_closed, mute_bit
from bura_table.storage.keys import SHARD_KEYS, TableKeys

_TABLE_OPTIONS = Script(__file__, "table_options", when_full=True)


class TableOptions:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    async def make(self, keys: TableKeys, mutes: int, blocks: int, allows_claims: bool) -> None:
        """Only the first call counts, so a repeat does not undo what a player has since chosen."""
        await self._run(keys, "make", mutes, blocks, int(allows_claims), durable=True)

    async def mute(self, keys: TableKeys, listener: int, speaker: int, muted: bool) -> None:
        if not await self._run(keys, "mute", mute_bit(listener, speaker), int(muted), durable=True):
            raise chat_closed()

    async def set_blocks(self, keys: TableKeys, blocks: int) -> None:
        await self._run(keys, "blocks", blocks)

    async def mutes_at(self, keys: TableKeys) -> int:
        """They outlast the chat by a day."""
        return int(await self._run(keys, "mutes"))

    async def mark_seen(self, keys: TableKeys, seat: int, warning_at: int | None) -> None:
        """`warning_at` is that of the turn, if it is this seat's."""
        await self._run(keys, "seen", seat, "" if warning_at is None else warning_at)

    async def _run(self, keys: TableKeys, *action: str | int, durable: bool = False) -> Any:
        names = (
            keys.log,
            keys.options,
            keys.mutes,
            keys.seen,
            SHARD_KEYS[keys.shard].clock,
            keys.channel,
        )
        return await self._redis.run(_TABLE_OPTIONS, names, *action, durable=durable)
