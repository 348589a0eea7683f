"""How fast the queue seats people, alone and in a crowd."""

import asyncio
import random
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any

import numpy as np
from redis.asyncio import Redis as PlainRedis

from benchmarks.rig import guests
from bura_cli.hosting.private_redis import private_redis
from bura_cli.hosting.separate_stack import separate_stack
from bura_matchmaker.pairing.booking import Booking, Player
from bura_matchmaker.pairing.store import PairingStore, Search
from bura_matchmaker.pairing.terms import STANDARD_CLOCK, Terms
from bura_rules.levels import Level
from bura_rules.variants import THREE_CARD, Rules
from bura_serving.redis.client import Redis
from bura_serving.settings import RedisSettings

_TERMS = Terms(Rules(THREE_CARD), STANDARD_CLOCK, 0, Level.NORMAL, False, True, False)
_STATE = "bura:{pairing}:state"
_EXPIRIES = "bura:{pairing}:expiries"
_FAR_OFF = 2**50
_CROWD = 10_000


async def second_ticket() -> dict[str, Any]:
    """Until both players have the table's first view."""
    waits = []
    async with separate_stack(coaches=0) as stack, AsyncExitStack() as exits:
        first, second = await guests(stack, 2, exits)
        for _ in range(500):
            is_waiting = asyncio.Event()
            waiting = asyncio.create_task(first.find_match(on_waiting=lambda _: is_waiting.set()))  # noqa: B023
            await is_waiting.wait()
            began = time.perf_counter()
            table, _ = await asyncio.gather(second.find_match(), waiting)
            waits.append(1000 * (time.perf_counter() - began))
            await table.resign()
            await asyncio.sleep(0.03)
    p50, p99 = np.percentile(waits, [50, 99]).round(1).tolist()
    return {"p50_ms": p50, "p99_ms": p99}


@asynccontextmanager
async def _held_back(url: str, searches: list[Search]) -> AsyncIterator[PairingStore]:
    """Tickets in one pool, none paired: the queue has been told that the tables are full.

    That is how a crowd comes to wait at all, since otherwise each ticket pairs as it arrives.
    """
    redis = await Redis.connect(RedisSettings.model_validate({"redis_url": url}))
    store = PairingStore(redis, 1)
    async with PlainRedis.from_url(url) as plain:
        for start in range(0, len(searches), 200):
            batch = searches[start : start + 200]
            await asyncio.gather(
                *(
                    step
                    for each in batch
                    for step in (store.search(each, False), store.step_away(each))
                )
            )
            await plain.zadd(_EXPIRIES, {each.player.id: _FAR_OFF for each in batch})
        await plain.hset(_STATE, "full_until", _FAR_OFF)
        try:
            yield store
        finally:
            await plain.hdel(_STATE, "full_until")
    await redis.close()


async def pairing_cost() -> dict[str, Any]:
    """Redis's own time for a search that finds a rival, with ratings spread as people's are."""
    figures, rng = {}, random.Random(1)
    for size in (1000, _CROWD):
        players = (Player(f"{n:020x}", "", rating=round(rng.gauss(1500, 300))) for n in range(size))
        searches = [Search(player, _TERMS, "request", "holder") for player in players]
        with tempfile.TemporaryDirectory() as folder:
            async with (
                private_redis(Path(folder)) as server,
                PlainRedis.from_url(server.url) as plain,
                _held_back(server.url, searches) as store,
            ):
                await asyncio.gather(*(store.search(each, True) for each in searches))
                waiting = (await store.activity()).players_waiting
                await plain.hdel(_STATE, "full_until")
                await plain.config_resetstat()
                found = [await store.search(each, True) for each in searches[:20]]
                cost = (await plain.info("commandstats"))["cmdstat_evalsha"]["usec_per_call"]
        booked = sum(isinstance(each, Booking) for each in found)
        figures[f"{waiting} waiting"] = {"redis_us": round(cost), "booked_of_20": booked}
    return figures


async def crowd_seated() -> dict[str, Any]:
    async with (
        separate_stack(coaches=0, settings={"sign_ups_per_hour": _CROWD}) as stack,
        AsyncExitStack() as exits,
    ):
        clients = await guests(stack, _CROWD, exits)
        accounts = [client.credentials.account for client in clients]
        searches = [Search(Player(a.id, a.name, a.kind, 1500), _TERMS, "", "") for a in accounts]
        waiting: set[int] = set()
        async with _held_back(stack.redis.url, searches), asyncio.timeout(120):
            seating = [
                asyncio.create_task(client.find_match(on_waiting=lambda _, n=n: waiting.add(n)))  # type: ignore[misc]
                for n, client in enumerate(clients)
            ]
            while len(waiting) < _CROWD:  # noqa: ASYNC110
                await asyncio.sleep(0.1)
        began = time.monotonic()
        tables = await asyncio.gather(*seating)
        return {
            "seconds": round(time.monotonic() - began, 1),
            "seats": len({(table.id, table.seat) for table in tables}),
            "tables": len({table.id for table in tables}),
            "aborted": sum(table.view.HasField("match_result") for table in tables),
        }
