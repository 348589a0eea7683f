"""What tables cost in Redis, and that nothing is left behind."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from typing import Any

from redis.asyncio import Redis

from benchmarks.rig import guests
from bura_cli.hosting.separate_stack import separate_stack
from bura_client import Client, Table
from bura_loadtest.moves import random_move

_TABLES = 50
_HANDS = 12


async def _play(table: Table, rng: random.Random, until_hand: int = 0) -> None:
    while not table.view.HasField("match_result") and not 0 < until_hand == table.view.hand_number:
        if table.view.legal_moves:
            await table.play(random_move(table.view, rng))
        await anext(aiter(table))


async def _bytes_of(redis: Redis, pattern: str) -> int:
    return sum([await redis.memory_usage(key, samples=0) or 0 for key in await redis.keys(pattern)])


async def _seat(pair: list[Client], number: int) -> list[Table]:
    seats = (each.find_match("five-card", raises=False, clock=(600, number)) for each in pair)
    return await asyncio.gather(*seats)


async def _until(is_done: Callable[[], Awaitable[bool]]) -> None:
    async with asyncio.timeout(120):
        while not await is_done():  # noqa: ASYNC110
            await asyncio.sleep(0.5)


async def table_bytes() -> dict[str, Any]:
    """Five-card without raises, which has the longest hands. MEMORY USAGE counts every byte."""
    rng = random.Random(1)
    async with (
        separate_stack(coaches=0, settings={"retry_window": 1}) as stack,
        AsyncExitStack() as exits,
        Redis.from_url(stack.redis.url) as redis,
    ):
        clients = await guests(stack, 2 * _TABLES, exits)
        pairs = [await _seat(clients[2 * n : 2 * n + 2], n) for n in range(_TABLES)]
        await asyncio.gather(*(_play(each, rng, _HANDS + 1) for pair in pairs for each in pair))
        live = [pair[0] for pair in pairs if not pair[0].view.HasField("match_result")]
        shared = sum([await _bytes_of(redis, each) for each in ("*:deadlines", "*{pairing}*")])
        own = sum([await _bytes_of(redis, f"*:{table.id}:*") for table in live])
        await asyncio.gather(*(_play(each, rng) for pair in pairs for each in pair))

        async def is_archived() -> bool:
            return not await redis.keys("*:log") and not await redis.keys("*outbox")

        await _until(is_archived)
        return {
            "live_bytes": round((own + shared) / len(live)),
            "hands_when_finished": sum(pair[0].view.hand_number for pair in pairs) / _TABLES,
            "tombstone_bytes": round(await _bytes_of(redis, "*:archive") / _TABLES),
        }


async def leftovers() -> dict[str, Any]:
    """Rounds of matches with chat, and of searches given up."""
    settings = {"retry_window": 1}
    async with (
        separate_stack(coaches=0, settings=settings) as stack,
        AsyncExitStack() as exits,
        Redis.from_url(stack.redis.url) as redis,
    ):
        clients = await guests(stack, 400, exits)

        async def churn(pair: list[Client], number: int) -> None:
            for _ in range(5):
                tables = await _seat(pair, number)
                await tables[0].say("გამარჯობა")
                await tables[1].resign()
            search = asyncio.create_task(pair[0].find_match(clock=(599, number)))
            await asyncio.wait([search], timeout=1)
            search.cancel()

        async def is_settled() -> bool:
            passing = ("*:log", "*:presence", "*:tickets", "*:bookings", "*outbox")
            return not [key for each in passing for key in await redis.keys(each)]

        async def size() -> dict[str, int]:
            sizes = {"expiring_bytes": 0, "lasting_bytes": 0}
            for key in await redis.keys():
                kind = "lasting" if await redis.ttl(key) == -1 else "expiring"
                sizes[f"{kind}_bytes"] += await redis.memory_usage(key, samples=0) or 0
            return {"keys": await redis.dbsize(), **sizes}

        sizes = [await size()]
        for _ in range(2):
            await asyncio.gather(*(churn(clients[2 * n : 2 * n + 2], n) for n in range(200)))
            await _until(is_settled)
            sizes.append(await size())
        return dict(zip(("start", "after_1000_matches", "after_2000"), sizes, strict=True))
