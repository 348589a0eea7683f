"""The faults that a chaos run injects. Each harms one target, and then repairs it."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tests.chaos.company import LATE_SEARCHER
from tests.chaos.stack import RETRY_WINDOW, start_supervised

_OUTAGE_SECONDS = (0.3, 0.3, 1, 1, 2.5, 6)
"""Either side of the leases, the calls' timeouts and Redis's failure detectors."""
_DELAY_SECONDS = (1, 3, 3, 6)
"""Mostly past the time at which a service gives up on Redis, and closes the connection."""
_SEARCH_MARK = LATE_SEARCHER.encode()
"""A search reads before it writes, so a delay that began at once would keep only the read back.
Its player's name is in the write alone."""
_MOST_LAG_SECONDS = RETRY_WINDOW / 2


class Kind(NamedTuple):
    inject: Callable
    """Takes a target and a `Random`."""
    targets: list
    weight: float


def catalogue(stack, latecomers):
    redis, kinds = stack.redis, {}
    for service, replicas in stack.replicas.items():
        weight = 3 if service == "table" else 1
        kinds[f"kill {service}"] = Kind(_kill, replicas, weight)
        kinds[f"restart {service}"] = Kind(_restart, replicas, weight / 2)
        kinds[f"pause {service}"] = Kind(_pause, replicas, 2 * weight)
        if replicas[0] in stack.routes:
            partition = partial(_partition, stack.routes)
            kinds[f"partition {service} from redis"] = Kind(partition, replicas, 3 * weight)
            marks = [b"", _SEARCH_MARK, _SEARCH_MARK] if service == "matchmaker" else [b""]
            delay = partial(_delay_writes, stack, marks)
            kinds[f"delay {service}'s writes"] = Kind(delay, replicas, 4)
    kinds["cut clients' connections"] = Kind(_cut, stack.relays, 5)
    kinds["cut redis connections"] = Kind(_cut_redis_connections, [redis], 2)
    kinds["pause redis"] = Kind(_pause_redis, [redis], 1)
    kinds["kill redis"] = Kind(_kill_redis, [redis], 1.5)
    if redis.replicas:
        kinds["fail over redis"] = Kind(_fail_over_redis, [redis], 1)
    if stack.database:
        kinds["kill database"] = Kind(_kill_database, [stack.database], 1.5)
        kinds["pause database"] = Kind(_pause_database, [stack.database], 1.5)
        fail_over = partial(_fail_over_database, latecomers)
        kinds["fail over database"] = Kind(fail_over, [stack.database], 1)
        kinds["partition players from database"] = Kind(_hold_all, stack.database_relays, 2)
        kinds["cut database connections"] = Kind(_cut_all, stack.database_relays, 2)
    return kinds


async def _outage(rng):
    await asyncio.sleep(rng.choice(_OUTAGE_SECONDS))


async def _kill(process, rng):
    assert process.is_running, f"{process.log.name} had ended by itself"
    process.kill()
    await start_supervised(process)


async def _restart(process, rng):
    status = await process.stop()
    assert status == 0, f"{process.log.name} ended with {status}"
    await start_supervised(process)


async def _pause(process, rng):
    process.pause()
    await _outage(rng)
    process.resume()


async def _partition(routes, process, rng):
    """From every server, or from one."""
    relays = list(routes[process].relays.values())
    await _hold_all(rng.choice([relays, relays, [rng.choice(relays)]]), rng)


async def _hold_all(relays, rng):
    """What was sent meanwhile then arrives late, or never."""
    for relay in relays:
        relay.hold()
    await _outage(rng)
    is_lost = rng.random() < 0.5
    for relay in relays:
        if is_lost:
            relay.cut()
        relay.release()


async def _delay_writes(stack, marks, process, rng):
    relays, mark = stack.routes[process].relays.values(), rng.choice(marks)
    stack.delayed.add(process)
    for relay in relays:
        relay.delay(mark)
    await asyncio.sleep(rng.choice(_DELAY_SECONDS))
    for backlog in (each for relay in relays for each in relay.deliver()):
        stack.counts["scripts delivered late"] += backlog.count(b"\r\nEVAL")
        stack.counts["searches delivered late"] += backlog.count(_SEARCH_MARK)
    stack.delayed.remove(process)


async def _cut(relay, rng):
    relay.silence(only_answers=True)  # So that some writes are made, and never acknowledged.
    await asyncio.sleep(0.5)
    relay.cut()


async def _cut_all(relays, rng):
    await asyncio.gather(*(_cut(relay, rng) for relay in relays))


async def _cut_redis_connections(redis, rng):
    primary = rng.choice(await redis.primaries())
    for kind in ("normal", "pubsub"):
        await primary.do("CLIENT", "KILL", "TYPE", kind)


async def _a_node_of(redis, rng):
    return rng.choice([*await redis.primaries(), rng.choice(redis.nodes)])


async def _pause_redis(redis, rng):
    await _pause(await _a_node_of(redis, rng), rng)
    await redis.settled()


async def _kill_redis(redis, rng):
    node = await _a_node_of(redis, rng)
    node.kill()
    await asyncio.sleep(rng.choice([0, 1, 5]))  # The longest lets a replica take over.
    await node.start()
    await redis.settled()


async def _kill_database(database, rng):
    database.primary.kill()
    await _outage(rng)
    await database.primary.start()


async def _pause_database(database, rng):
    await _pause(database.primary, rng)


async def _fail_over_database(latecomers, database, rng):
    await database.fail_over(_MOST_LAG_SECONDS, while_behind=latecomers.sign_up)


async def _fail_over_redis(redis, rng):
    await redis.fail_over(rng)
    await redis.settled()
