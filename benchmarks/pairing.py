"""How fast the queue seats people, alone and in a crowd."""

import asyncio
import itertools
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
from bura_matchmaker.bookings.booking import Entrant
from bura_matchmaker.bookings.store import BookingStore
from bura_matchmaker.bookings.terms import STANDARD_CLOCK, Terms
from bura_matchmaker.queue.store import Search, TicketStore
from bura_rules.levels import Level
from bura_rules.variants import THREE_CARD, Rules
from bura_serving.redis.client import Redis
from bura_serving.redis.settings import RedisSettings

_TERMS = Terms(Rules(THREE_CARD), STANDARD_CLOCK, 0, Level.NORMAL, False, True, False)
_STATE = "bura:{pairing}:state"
_FEED = "bura:{pairing}:feed"
_EXPIRIES = "bura:{pairing}:expiries"
_LISTED = "bura:{pairing}:listed"
_BOOKINGS = "bura:{pairing}:bookings"
_SEATS = "bura:{pairing}:seats"
_ROUNDS, _ROUND = 10, 20
"""A round books fewer tables than may be unopened at once."""
_FAR_FUTURE = 2**50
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
async def _store_at(url: str) -> AsyncIterator[TicketStore]:
    """With connections of its own, as each matchmaker has."""
    redis = await Redis.connect(
        RedisSettings.model_validate({"redis_url": url, "redis_wait_replicas": 0})
    )
    try:
        yield TicketStore(redis, BookingStore(redis, 1))
    finally:
        await redis.close()


@asynccontextmanager
async def _unpaired(url: str, searches: list[Search]) -> AsyncIterator[TicketStore]:
    """Tickets in one pool, none paired: the tables are marked as having no spare capacity.

    That is how a crowd comes to wait at all, since otherwise each ticket pairs as it arrives.
    """
    async with _store_at(url) as store, PlainRedis.from_url(url) as plain:
        for start in range(0, len(searches), 200):
            batch = searches[start : start + 200]
            for each in batch:  # One at a time, so that none finds another to be paired with.
                await store.search(each, False)
                await store.disconnect(each)
            await plain.zadd(_EXPIRIES, {each.player.id: _FAR_FUTURE for each in batch})
        await plain.hset(_STATE, "full_until", _FAR_FUTURE)
        try:
            yield store
        finally:
            await plain.hdel(_STATE, "full_until")


async def pairing_cost() -> dict[str, Any]:
    """The cost of booking one table from the queue, alone and under contention.

    In a burst every rating is equal, as new players' are, so all the searches want the same ticket.
    """
    rng = random.Random(1)
    figures = {
        f"{size} waiting": await _cost([round(rng.gauss(1500, 300)) for _ in range(size)], 1)
        for size in (1000, _CROWD)
    }
    return figures | {"1000 waiting, in bursts": await _cost([1500] * 1000, _ROUND)}


async def _cost(ratings: list[int], at_once: int) -> dict[str, Any]:
    players = [Entrant(f"{n:020x}", "", rating=rating) for n, rating in enumerate(ratings)]
    searches = [Search(player, _TERMS, "request", "stream") for player in players]
    with tempfile.TemporaryDirectory() as folder:
        async with (
            private_redis(Path(folder)) as server,
            PlainRedis.from_url(server.url) as plain,
            _unpaired(server.url, searches) as store,
            _store_at(server.url) as other_store,
        ):
            await plain.hset(_FEED, "rebuilt_at", 1)  # Nobody is paired until blocks are known.
            await asyncio.gather(*(store.search(each, True) for each in searches))
            await plain.hdel(_STATE, "full_until")
            await plain.config_resetstat()
            stores, cpu, wall = itertools.cycle([store, other_store]), 0.0, 0.0
            for _ in range(_ROUNDS):
                cpu, wall = cpu - time.process_time(), wall - time.perf_counter()
                for _ in range(_ROUND // at_once):
                    await asyncio.gather(
                        *(next(stores).search(searches.pop(), True) for _ in range(at_once))
                    )
                cpu, wall = cpu + time.process_time(), wall + time.perf_counter()
                # No table opens here, and a backlog of unopened ones would stop the pairing.
                booked = [b"private|0|" + each async for each, _ in plain.hscan_iter(_BOOKINGS)]
                await plain.zadd(_LISTED, dict.fromkeys(booked, 0))
            scripts = (await plain.info("commandstats"))["cmdstat_evalsha"]
            tables = await plain.hlen(_BOOKINGS)
            seats = {entry async for entry, _ in plain.zscan_iter(_SEATS)}
    return {
        "tables": tables,
        "seated_twice": len(seats) - len({entry.partition(b"|")[0] for entry in seats}),
        "scripts": round(scripts["calls"] / tables, 1),
        "redis_us": round(scripts["usec"] / tables),
        "matchmaker_us": round(1e6 * cpu / tables),
        "elapsed_us": round(1e6 * wall / tables),
    }


async def crowd_seated() -> dict[str, Any]:
    async with (
        separate_stack(coaches=0, settings={"sign_ups_per_hour": _CROWD}) as stack,
        AsyncExitStack() as exits,
    ):
        clients = await guests(stack, _CROWD, exits)
        accounts = [client.credentials.account for client in clients]
        searches = [Search(Entrant(a.id, a.name, a.kind, 1500), _TERMS, "", "") for a in accounts]
        waiting: set[int] = set()
        async with _unpaired(stack.redis.url, searches), asyncio.timeout(120):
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
