"""bura admin backup and restore."""

import asyncio
import gzip
import random

import pytest

from bura_cli.failure import Failure
from bura_cli.hosting.backups.file import reading
from bura_cli.hosting.backups.restoring import restore
from bura_cli.hosting.backups.saving import back_up
from bura_serving.redis.client import FORMAT
from bura_serving.redis.settings import RedisSettings
from tests.compatibility.sample_data import check_and_finish, populate
from tests.compatibility.write_fixture import STORED
from tests.support.deployment import deployed
from tests.support.managed_redis import managed_redis
from tests.support.processes import bura
from tests.support.redis_servers import local_redis

pytestmark = pytest.mark.extended

BACKUP = STORED / "0.1.0.backup.gz"


@pytest.fixture
async def redis(tmp_path):
    async with local_redis("single", tmp_path) as redis:
        redis.do, redis.reached = redis.nodes[0].do, RedisSettings(redis_url=redis.url)
        yield redis


async def data_of(redis):
    return set(await redis.keys("bura:*")) - set(await redis.keys("bura:{format*"))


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
    await redis.do("SADD", "bura:{b}:members", *numbers)
    await redis.do("MSET", *(word for n in range(700) for word in (f"bura:{{{n}}}", n)))
    await redis.do("SET", "bura:{c}:brief", "", "EX", 1000)

    async def contents():
        return [
            await redis.do("LRANGE", "bura:{a}:list", 0, -1),
            await redis.do("HGETALL", "bura:{a}:hash"),
            await redis.do("ZRANGE", "bura:{b}:set", 0, -1, "WITHSCORES"),
            set(await redis.do("SMEMBERS", "bura:{b}:members")),
            await data_of(redis),
        ]

    before = await contents()
    await redis.do("SET", "another application's", 1)
    await back_up(redis.reached, tmp_path / "bura.gz")
    assert await redis.keys("bura:{format*") == ["bura:{format}:backup"]
    await redis.do("FLUSHALL")
    await restore(redis.reached, tmp_path / "bura.gz")
    assert await contents() == before
    assert 800 < await redis.do("TTL", "bura:{c}:brief") <= 1000
    assert await redis.do("TTL", "bura:{a}:list") == -1


async def test_tables_and_standings_survive_a_move_to_a_cluster_and_back(redis, tmp_path):
    await restore(redis.reached, BACKUP)
    before = sorted(await redis.keys("bura:{[st]*-*}*"))
    await redis.do("FLUSHALL")
    async with local_redis("cluster", tmp_path / "cluster", tls=False) as cluster:
        await restore(RedisSettings(redis_url=cluster.url), BACKUP)
        assert all([await node.do("DBSIZE") for node in await cluster.primaries()])
        await back_up(RedisSettings(redis_url=cluster.url), tmp_path / "bura.gz")
    await restore(redis.reached, tmp_path / "bura.gz")
    assert sorted(await redis.keys("bura:{[st]*-*}*")) == before != []


async def test_a_damaged_or_later_file_restores_nothing(redis, tmp_path):
    whole = gzip.decompress(BACKUP.read_bytes())
    later = whole.replace(b'"data_format": 1,', b'"data_format": %d,' % (FORMAT + 1))
    for data, why in (
        (BACKUP.read_bytes()[:-200], "not a whole Bura backup"),
        (b"".join(whole.splitlines(keepends=True)[:-1]), "not a whole Bura backup"),
        (whole + whole, "not a whole Bura backup"),
        (b"", "not a whole Bura backup"),
        (later, "a later release"),
    ):
        (file := tmp_path / "bura.gz").write_bytes(data)
        with pytest.raises(Failure, match=why):
            await restore(redis.reached, file)
        assert await redis.keys() == []


def entries_in(file):
    with reading(file) as backup:
        return backup.verify(), list(backup)


async def test_no_damaged_bit_goes_unseen(redis, tmp_path):
    """A few bits of a gzip file, such as its date, carry nothing."""
    await restore(redis.reached, BACKUP)
    await back_up(redis.reached, file := tmp_path / "bura.gz")
    rng, zipped = random.Random(0), file.read_bytes()
    for whole in (BACKUP.read_bytes(), zipped, gzip.decompress(zipped)):
        file.write_bytes(whole)
        expected, refused = entries_in(file), 0
        bits = [*rng.sample(range(len(whole) * 8), 300), *range(-64, 0)]
        for bit in bits:
            damaged = bytearray(whole)
            damaged[bit // 8] ^= 1 << bit % 8
            file.write_bytes(damaged)
            try:
                assert entries_in(file) == expected
            except Failure:
                refused += 1
        assert refused > 0.97 * len(bits)

    file.write_bytes(b"\xef\xbb\xbf" + whole.replace(b"\n", b"\r\n\r\n"))
    assert entries_in(file) == expected


async def test_a_restore_overwrites_only_when_told_to_and_then_leaves_nothing_newer(redis):
    await restore(redis.reached, BACKUP)
    restored = await data_of(redis)
    await redis.do("MSET", "bura:account:{newer}", 1, "another application's", 1)
    with pytest.raises(Failure, match=r"holds Bura's data already.*--replace.*Nothing was"):
        await restore(redis.reached, BACKUP)
    assert await data_of(redis) == restored | {"bura:account:{newer}"}
    await restore(redis.reached, BACKUP, replace=True)
    assert await data_of(redis) == restored
    assert await redis.do("EXISTS", "another application's")


async def test_a_redis_that_fills_up_midway_keeps_what_it_had(redis, tmp_path):
    await redis.do("MSET", *(each for n in range(500) for each in (f"bura:{{{n}}}", "x" * 10_000)))
    await back_up(redis.reached, file := tmp_path / "bura.gz")
    await redis.do("FLUSHALL")
    await redis.do("SET", "bura:{kept}", 1)
    await redis.do("CONFIG", "SET", "maxmemory", "4mb")
    with pytest.raises(Failure, match=r"no room.*Nothing was restored"):
        await restore(redis.reached, file, replace=True)
    assert await data_of(redis) == {"bura:{kept}"}
    assert not await redis.keys("*:fence")


async def test_a_kind_of_key_that_cannot_be_copied_fails_the_backup(redis, tmp_path):
    await redis.do("XADD", "bura:{new}:stream", "*", "a", "b")
    (file := tmp_path / "bura.gz").write_text("the last backup")
    with pytest.raises(Failure, match=r"bura:{new}:stream.* is a Redis stream"):
        await back_up(redis.reached, file)
    assert [each.read_text() for each in tmp_path.glob("bura.gz*")] == ["the last backup"]
