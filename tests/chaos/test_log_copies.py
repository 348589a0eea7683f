import asyncio

from tests.chaos.log_copies import LogCopies
from tests.support.redis_servers import local_redis


async def test_copying_stops_at_whatever_step_it_is_cancelled(tmp_path):
    async with local_redis("single", tmp_path) as redis:
        for steps in range(100):
            copying = asyncio.create_task(LogCopies(redis).keep_copying())
            for _ in range(steps):
                await asyncio.sleep(0)
            copying.cancel()
            await asyncio.wait([copying], timeout=10)
            assert copying.cancelled(), steps
