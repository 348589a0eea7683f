"""Looking straight into Redis."""

import zlib
from contextlib import suppress

_READERS = {
    b"string": ("GET",),
    b"list": ("LRANGE", 0, -1),
    b"hash": ("HGETALL",),
    b"set": ("SMEMBERS",),
    b"zset": ("ZRANGE", 0, -1),
}


async def on_key(redis, command, key, *details):
    """Runs a command on the primary that holds the key. None if none does."""
    for node in await redis.primaries():
        if await node.do("KEYS", key):
            return await node.do(command, key, *details)
    return None


async def contents_of(redis):
    """By key, all its bytes, with packed logs unpacked."""
    found = {}
    for node in await redis.primaries():
        for key in await node.do("KEYS", "*"):
            command, *details = _READERS.get(await node.do("TYPE", key), ("GET",))
            found[key.decode()] = _flattened(await node.do(command, key, *details) or b"")
    return found


def _flattened(value):
    if isinstance(value, bytes):
        with suppress(zlib.error):
            return zlib.decompress(value)
        return value
    parts = [*value, *value.values()] if isinstance(value, dict) else value
    return b" ".join(map(_flattened, parts))
