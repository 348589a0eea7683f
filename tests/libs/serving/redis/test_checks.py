"""Redis servers that a service refuses at start-up."""

import pytest

from bura_serving.errors import CannotStart
from bura_serving.redis.client import FORMAT, FORMAT_KEY, Redis
from bura_serving.redis.settings import RedisSettings
from tests.support.deployment import SECRET
from tests.support.managed_redis import managed_redis
from tests.support.processes import bura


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


async def test_the_format_only_rises_and_a_later_one_is_refused(redis):
    await redis.nodes[0].do("SET", FORMAT_KEY, FORMAT - 1)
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
