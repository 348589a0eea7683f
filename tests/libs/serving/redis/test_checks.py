"""Redis servers that a service refuses at start-up."""

import pytest

from bura_serving.errors import CannotStart
from bura_serving.redis.client import Redis
from bura_serving.redis.format import FORMAT, FORMAT_KEY, MIGRATION_KEY
from bura_serving.redis.settings import RedisSettings
from tests.support.deployment import SECRET
from tests.support.managed_redis import managed_redis
from tests.support.processes import bura
from tests.support.waiting import eventually


@pytest.fixture
async def redis(tmp_path):
    async with managed_redis(tmp_path, settings=["maxmemory 100mb"]) as redis:
        yield redis


async def connect(url):
    await (await Redis.connect(RedisSettings(redis_url=url, redis_wait_replicas=0))).close()


def refusal_of(service, redis):
    done = bura("serve", service, port=0, secret=SECRET, redis_url=redis.url)
    assert done.returncode == 1
    assert "only-for-tests" not in done.stderr
    return done.stderr


async def test_one_that_evicts_is_refused_though_config_is_denied(redis):
    await connect(redis.url)
    await redis.nodes[0].do("CONFIG", "SET", "maxmemory-policy", "volatile-lru")
    assert "noeviction, not volatile-lru" in refusal_of("table", redis)
    await redis.nodes[0].do("CONFIG", "SET", "maxmemory", 0)
    await connect(redis.url)


async def test_unmigrated_data_is_refused_by_naming_the_command(redis):
    do = redis.nodes[0].do
    for stored in (
        {FORMAT_KEY: FORMAT - 1},
        {FORMAT_KEY: FORMAT, MIGRATION_KEY: "copying"},
        {"bura:account:{0}": "written after Redis was emptied under an earlier release"},
    ):
        await do("FLUSHALL")
        for key, value in stored.items():
            await do("SET", key, value)
        with pytest.raises(CannotStart, match="run: bura admin migrate"):
            await connect(redis.url)
        assert set(await redis.keys()) == set(stored)
    assert "run: bura admin migrate" in refusal_of("table", redis)


async def test_a_redis_that_is_emptied_gets_its_format_again(redis):
    client = await Redis.connect(RedisSettings(redis_url=redis.url, redis_wait_replicas=0))
    await redis.nodes[0].do("FLUSHALL")
    await eventually(lambda: redis.nodes[0].do("GET", FORMAT_KEY))
    await client.close()


async def test_an_empty_redis_is_adopted_and_a_later_format_is_refused(redis):
    await connect(redis.url)
    assert await redis.nodes[0].do("INCR", FORMAT_KEY) == FORMAT + 1
    assert "Run a later release" in refusal_of("matchmaker", redis)
    assert int(await redis.nodes[0].do("GET", FORMAT_KEY)) == FORMAT + 1


async def test_one_whose_authority_is_unknown_is_refused(redis):
    with pytest.raises(CannotStart, match="CERTIFICATE_VERIFY_FAILED"):
        await connect(redis.url.partition("?")[0])


async def test_strict_checks_of_its_certificate_can_be_lifted(tmp_path):
    async with managed_redis(tmp_path, like_memorystore=True) as redis:
        strict = f"{redis.url}&ssl_include_verify_flags=VERIFY_X509_STRICT"
        with pytest.raises(CannotStart, match=r"Key Identifier.*add ssl_exclude_verify_flags"):
            await connect(strict)
        await connect(f"{strict}&ssl_exclude_verify_flags=verify_x509_strict")
        with pytest.raises(ValueError, match="can be VERIFY_"):
            await connect(f"{redis.url}&ssl_exclude_verify_flags=STRICT")
