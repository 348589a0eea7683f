"""Looking straight into Redis, and into the database."""

import zlib
from contextlib import suppress

from sqlalchemy import NullPool, create_engine, select

from bura_players.storage.database_url import with_driver
from bura_players.storage.schema import metadata

_READERS = {
    b"string": ("GET",),
    b"list": ("LRANGE", 0, -1),
    b"hash": ("HGETALL",),
    b"set": ("SMEMBERS",),
    b"zset": ("ZRANGE", 0, -1),
    b"stream": ("XRANGE", "-", "+"),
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


def rows_of(database_url):
    """By table, the bytes of each row, with compressed columns unpacked."""
    with create_engine(with_driver(database_url), poolclass=NullPool).connect() as connection:
        return {
            name: [
                _flattened(
                    [each if isinstance(each, bytes) else str(each).encode() for each in row]
                )
                for row in connection.execute(select(table))
            ]
            for name, table in metadata.tables.items()
        }


def _flattened(value):
    if isinstance(value, bytes):
        with suppress(zlib.error):
            return zlib.decompress(value)
        return value
    parts = [*value, *value.values()] if isinstance(value, dict) else value
    return b" ".join(map(_flattened, parts))
