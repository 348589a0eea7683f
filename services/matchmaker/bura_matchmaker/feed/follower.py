"""Applies the feed to Redis, from a position that is kept there and moves with each page.

Every step is a compare-and-swap on that position, so any matchmakers can take steps at once.
"""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from bura.internal.v1.feed_pb2 import Block, ListChangesResponse
from bura_matchmaker.keys import SCRIPT_KEYS
from bura_matchmaker.players import TIMEOUT_SECONDS, Players
from bura_matchmaker.presence.lua import PRESENCE_LUA
from bura_matchmaker.shared_run import SharedRun
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.refusals import Refused
from bura_serving.runtime.tasks import Tasks

EVERYONE = "everyone"
"""Among the accounts to check, it stands for all that are in live play."""

_READ = Script(__file__, "../prelude", "position", when_full=True)
_ADVANCE = Script(__file__, *PRESENCE_LUA, "advance", when_full=True)
_REVOCATION_SECONDS = 1
"""By then every matchmaker has read the revocation, so the account reaches nothing new."""


class Position(NamedTuple):
    cursor: str = ""
    store_id: str = ""
    last_block: tuple[str, str] | None = None
    """While the copy of the blocks is rebuilt, how far that has come."""


class FeedFollower:
    def __init__(
        self, redis: Redis, players: Players, tasks: Tasks, on_rebuilt: Callable[[], None]
    ) -> None:
        self._redis = redis
        self._players = players
        self._on_rebuilt = on_rebuilt
        self._catching_up = SharedRun(self._catch_up, tasks)
        self._comparing = SharedRun(self._catch_up_if_behind, tasks)
        self._polled_cursor = ""
        self._rebuilt_at: bytes | None = None
        redis.watch.on_restored(self._forget_copy)

    async def note_answer(self, page: ListChangesResponse) -> None:
        """A reader of this process's feed, whose own cursor need not be the one in Redis."""
        self._polled_cursor = page.cursor
        self._comparing.request()

    async def catch_up(self) -> None:
        """Returns once Redis has every change that was made before the call."""
        await self._catching_up.wait(2 * TIMEOUT_SECONDS)

    async def wait_for_blocks(self) -> None:
        """Briefly, if Redis has no copy yet. Until it has, the scripts seat no people together."""
        if not self._rebuilt_at:
            with suppress(Refused):
                await self._catching_up.wait(TIMEOUT_SECONDS)

    def _forget_copy(self) -> None:
        self._rebuilt_at = None

    async def _catch_up_if_behind(self) -> None:
        _, position = await self._read_position()
        if position.last_block or position.cursor != self._polled_cursor:
            self._catching_up.request()

    async def _catch_up(self) -> None:
        while await self._step(*await self._read_position()):
            pass

    async def _read_position(self) -> tuple[bytes, Position]:
        """As it is stored, and decoded."""
        stored, rebuilt_at = await self._redis.run(_READ, SCRIPT_KEYS)
        if rebuilt_at != self._rebuilt_at:
            self._rebuilt_at = rebuilt_at
            self._on_rebuilt()
        return (stored, Position(*json.loads(stored))) if stored else (b"", Position())

    async def _step(self, stored: bytes, position: Position) -> bool:
        """Returns whether another is needed."""
        if position.last_block:
            await self._rebuild_some(stored, position, position.last_block)
            return True
        page = await self._players.changes_since(position.cursor)
        if page.restarted:
            # The blocks are read after the feed's end, so that no older change is laid over them.
            while page.more:
                page = await self._players.changes_since(page.cursor)
            await self._advance(stored, Position(page.cursor, page.store_id, ("", "")), "begin")
            return True
        if not page.changes:
            return False
        moved = position._replace(cursor=page.cursor)
        return not await self._advance(stored, moved, "apply", **_effects_of(page)) or page.more

    async def _rebuild_some(self, stored: bytes, position: Position, last: tuple[str, str]) -> None:
        if blocks := list(map(_pair, await self._players.blocks_after(*last))):
            moved = position._replace(last_block=blocks[-1])
            await self._advance(stored, moved, "fill", blocks=blocks)
        else:
            moved = position._replace(last_block=None)
            await self._advance(stored, moved, "swap", checks={EVERYONE: 0})

    async def _advance(self, stored: bytes, moved: Position, action: str, **details: Any) -> bool:
        """False if another matchmaker has moved the position first."""
        step = json.dumps({"action": action, "store_id": moved.store_id, "checks": {}} | details)
        return bool(
            await self._redis.run(
                _ADVANCE, SCRIPT_KEYS, stored, json.dumps(moved), step, durable=True
            )
        )


def _effects_of(page: ListChangesResponse) -> dict[str, Any]:
    """The blocks made and lifted, in order, and when to check each account that has changed."""
    blocks, checks = [], {}
    for change in page.changes:
        match change.WhichOneof("kind"):
            case "blocked":
                blocks.append((*_pair(change.blocked), True))
            case "unblocked":
                blocks.append((*_pair(change.unblocked), False))
            case "renamed_account_id":
                checks[change.renamed_account_id] = time.time()
            case "revocation":
                checks[change.revocation.account_id] = time.time() + _REVOCATION_SECONDS
    return {"blocks": blocks, "checks": checks}


def _pair(block: Block) -> tuple[str, str]:
    return block.account_id, block.other_id
