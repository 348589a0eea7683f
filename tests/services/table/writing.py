from contextlib import suppress

from redis.exceptions import MovedError


async def on_its_primary(redis, *words):
    """Runs a command on the primary that owns its key, which need not exist yet."""
    for node in await redis.primaries():
        with suppress(MovedError):
            return await node.do(*words)
    raise AssertionError(f"no primary took {words}")
