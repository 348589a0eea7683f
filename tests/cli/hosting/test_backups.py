"""bura admin backup and restore."""

import asyncio
import gzip

import pytest

from bura_cli.failure import Failure
from bura_cli.hosting.backups import back_up, restore
from bura_serving.redis.client import FORMAT, FORMAT_KEY
from bura_serving.redis.settings import RedisSettings
from tests.compatibility.sample_data import check_and_finish, populate
from tests.compatibility.write_fixture import STORED
from tests.support.deployment import deployed
from tests.support.managed_redis import managed_redis
from tests.support.processes import bura
from tests.support.redis_servers import local_redis

BACKUP = STORED / "0.1.0.backup.gz"


@pytest.fixture
async def redis(tmp_path):
    async with local_redis("single", tmp_path) as redis:
        redis.do, redis.reached = redis.nodes[0].do, RedisSettings(redis_url=redis.url)
        yield redis


async def test_matches_move_between_managed_redises_that_are_serving(tmp_path, exits):
    async def managed(name):
        redis = await exits.enter_async_context(managed_redis(tmp_path / name))
        return await exits.enter_async_context(deployed(tmp_path / name, redis, coaches=0))

    old, new = await asyncio.gather(managed("old"), managed("new"))
    expected, file = await populate(old), tmp_path / "bura.gz"
    for action, deployment in (("backup", old), ("restore", new)):
        done = bura("admin", action, file, redis_url=deployment.redis.url)
        assert done.returncode == 0, done.stderr
    assert file.stat().st_mode & 0o077 == 0
    await check_and_finish(new, expected)
    assert await old.redis.denials() == await new.redis.denials() == []


async def test_large_keys_and_their_lifetimes_survive_and_others_keys_stay_out(redis, tmp_path):
    numbers = list(range(2500))
    pairs = [
        word for number in numbers for word in (number, bytes([number % 256]) + b"%d" % number)
    ]
    await redis.do("RPUSH", "bura:{a}:list", *numbers)
    await redis.do("HSET", "bura:{a}:hash", *pairs)
    await redis.do("ZADD", "bura:{b}:set", "inf", "last", "0.1", "tenth", *pairs)
    await redis.do("MSET", *(word for n in range(700) for word in (f"bura:{{{n}}}", n)))
    await redis.do("SET", "bura:{c}:brief", "", "EX", 1000)

    async def contents():
        return [
            await redis.do("LRANGE", "bura:{a}:list", 0, -1),
            await redis.do("HGETALL", "bura:{a}:hash"),
            await redis.do("ZRANGE", "bura:{b}:set", 0, -1, "WITHSCORES"),
            set(await redis.keys()) - {FORMAT_KEY},
        ]

    before = await contents()
    await redis.do("SET", "another application's", 1)
    await back_up(redis.reached, tmp_path / "bura.gz")
    assert not await redis.do("EXISTS", FORMAT_KEY)
    await redis.do("FLUSHALL")
    await restore(redis.reached, tmp_path / "bura.gz")
    assert await contents() == before
    assert 800 < await redis.do("TTL", "bura:{c}:brief") <= 1000
    assert await redis.do("TTL", "bura:{a}:list") == -1


async def test_tables_and_standings_survive_a_move_to_a_cluster_and_back(redis, tmp_path):
    await restore(redis.reached, BACKUP)
    before = sorted(await redis.keys("*{*-*}*"))
    await redis.do("FLUSHALL")
    async with local_redis("cluster", tmp_path / "cluster", tls=False) as cluster:
        await restore(RedisSettings(redis_url=cluster.url), BACKUP)
        assert all([await node.do("DBSIZE") for node in await cluster.primaries()])
        await back_up(RedisSettings(redis_url=cluster.url), tmp_path / "bura.gz")
    await restore(redis.reached, tmp_path / "bura.gz")
    assert sorted(await redis.keys("*{*-*}*")) == before != []


async def test_a_damaged_or_later_file_restores_nothing(redis, tmp_path):
    whole = gzip.decompress(BACKUP.read_bytes())
    later = whole.replace(b'"data_format": 1,', b'"data_format": %d,' % (FORMAT + 1))
    for data, why in (
        (BACKUP.read_bytes()[:-200], "not a whole Bura backup"),
        (b"".join(whole.splitlines(keepends=True)[:-1]), "not a whole Bura backup"),
        (b"", "not a whole Bura backup"),
        (later, "a later release"),
    ):
        (file := tmp_path / "bura.gz").write_bytes(data)
        with pytest.raises(Failure, match=why):
            await restore(redis.reached, file)
        assert await redis.keys() == []


async def test_a_restore_never_overwrites(redis):
    await restore(redis.reached, BACKUP)
    with pytest.raises(Failure, match="holds Bura's data already"):
        await restore(redis.reached, BACKUP)
