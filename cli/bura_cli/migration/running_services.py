"""Noticing a service of any release on a Redis, by the keys that it polls even when it is idle."""

import asyncio
import time

from bura_cli.failure import Failure
from bura_cli.migration import old_keys
from bura_cli.migration.bulk_redis import BulkRedis
from bura_serving.redis.script import Script
from bura_table.storage.keys import SHARD_KEYS

_IDLE_TIME = Script(__file__, "idle_time", when_full=True)
_EXPIRIES = old_keys.pairing("expiries")
_POLLED = (
    *(shard.clock for shard in SHARD_KEYS),
    *(old_keys.pairing(name) for name in ("checks", "state")),
    _EXPIRIES,
    "bura:{format-0}:witness",
)
_QUIET_SECONDS = 2
"""Each service polls twice a second or more, and Redis counts whole seconds."""
_WAIT_SECONDS = 4


class ServicesRunning(Failure):
    def __init__(self) -> None:
        super().__init__(
            "A service is still using this Redis. Stop every replica, and run the command again."
        )


async def check_services_stopped(redis: BulkRedis, may_write: bool = True) -> None:
    """An idle matchmaker of 0.1.0 polls only keys that may be absent, so this makes one of them."""
    if may_write:
        await redis.change(("ZADD", _EXPIRIES, "+inf", "probe"))
    try:
        give_up_at = time.monotonic() + _WAIT_SECONDS
        while not await _is_quiet(redis):
            if time.monotonic() > give_up_at:
                raise ServicesRunning
            await asyncio.sleep(0.2)
    finally:
        if may_write:
            await redis.change(("ZREM", _EXPIRIES, "probe"))


async def _is_quiet(redis: BulkRedis) -> bool:
    idle = await asyncio.gather(*(redis.run(_IDLE_TIME, [key]) for key in _POLLED))
    return all(seconds is None or seconds >= _QUIET_SECONDS for seconds in idle)
