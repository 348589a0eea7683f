"""What version 0.1.0 left in Redis moves to an archive, and reads the same."""

from fnmatch import fnmatchcase

import pytest

from bura_table.storage.keys import pattern_of
from tests.support.deployment import deployed
from tests.support.playing import resigned_match
from tests.support.source_trees import release
from tests.support.stored_keys import contents_of
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended


async def test_matches_leave_a_full_redis_through_a_crash_and_keep_their_life(
    redis, guests, exits, tmp_path
):
    async def readings(client):
        history = [each async for each in client.history(page_size=5)]
        return history, [await client.get_record(each.table.id) for each in history]

    async def logs_in_redis():
        stored = await contents_of(redis)
        return sum(
            bool(value) for key, value in stored.items() if fnmatchcase(key, pattern_of("archive"))
        )

    async def has(count):
        return await logs_in_redis() == count

    async with deployed(
        tmp_path, redis, coaches=0, program=release("0.1.0").bura, retry_window=0.1
    ) as old:
        clients = await guests(old, 2)
        for number in range(12):
            await resigned_match(clients, rated=number == 11)
        await eventually(lambda: has(12))
        before = await readings(clients[0])

    await redis.nodes[0].do("CONFIG", "SET", "maxmemory", 1)
    async with deployed(tmp_path, redis, coaches=0, retry_window=0.1) as new:
        new.tables[0].kill()
        await new.players[0].stop()
        # By its own retention, the archive would delete each of them at once.
        new.players[0].settings = new.players[0].settings | {"record_days": 1e-6}
        for process in (*new.players, *new.tables):
            await process.start()
        await eventually(lambda: has(0))
        await redis.nodes[0].do("CONFIG", "SET", "maxmemory", 0)

        async def has_no_history():
            return not await redis.keys("bura:history:*")

        await eventually(has_no_history)
        await new.players[0].stop()
        await new.players[0].start()
        client = await exits.enter_async_context(new.connect())
        await client.sign_in_with_token(clients[0].credentials.refresh_token)
        assert await readings(client) == before
        assert before[0][0].rating_changes
