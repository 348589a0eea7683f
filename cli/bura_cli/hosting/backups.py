"""The backup file: gzipped JSON Lines. A header, a line for each key, and last their count."""

import asyncio
import gzip
import json
import os
import zlib
from base64 import b64decode, b64encode
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from bura_cli.failure import Failure
from bura_serving.redis.client import FORMAT, Redis, StorageUnavailable
from bura_serving.redis.copying import StoredKey, holds_data, read_all, write_key
from bura_serving.redis.settings import RedisSettings
from bura_table.storage.keys import SHARD_KEYS

_FILE_FORMAT = 1
_KINDS = ("string", "list", "hash", "zset")
_SCHEDULE_KEYS = {
    name
    for keys in SHARD_KEYS
    for name in (keys.deadlines, keys.outbox, keys.house_deadlines, keys.house_outbox)
}


async def back_up(settings: RedisSettings, path: Path) -> None:
    """An earlier file of that name stays until the new one is complete."""
    temporary, count = path.with_name(path.name + ".new"), 0
    header = {
        "bura_backup": _FILE_FORMAT,
        "data_format": FORMAT,
        "made": datetime.now(UTC).isoformat(),
    }
    try:
        async with _connected(settings, only_reads=True) as redis:
            descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
            with os.fdopen(descriptor, "wb") as file:
                with gzip.open(file, "wt", compresslevel=5) as lines:
                    print(json.dumps(header), file=lines)
                    async for key in read_all(redis):
                        contents = [b64encode(each).decode() for each in key.contents]
                        print(json.dumps(key._asdict() | {"contents": contents}), file=lines)
                        count += 1
                    print(json.dumps({"keys": count}), file=lines)
                file.flush()
                os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as error:
        raise Failure(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        temporary.unlink(missing_ok=True)
    print(f"Saved {count:,} keys in {path}. It holds cards and password hashes: keep it private.")


async def restore(settings: RedisSettings, path: Path) -> None:
    count = sum(1 for _ in _keys_in(path))  # All of it is checked before any is written.
    async with _connected(settings) as redis:
        if await holds_data(redis):
            raise Failure("That Redis holds Bura's data already. Restore into an empty one.")
        keys = _schedule_keys_last(_keys_in(path))
        while batch := {key.name: key for key in islice(keys, 200)}:
            await asyncio.gather(*(write_key(redis, key) for key in batch.values()))
    print(f"Restored {count:,} keys.")


def _schedule_keys_last(keys: Iterator[StoredKey]) -> Iterator[StoredKey]:
    """A running table service drops a deadline whose table is not there yet."""
    held_back = []
    for key in keys:
        if key.name in _SCHEDULE_KEYS:
            held_back.append(key)
        else:
            yield key
    yield from held_back


@asynccontextmanager
async def _connected(settings: RedisSettings, only_reads: bool = False) -> AsyncIterator[Redis]:
    redis = await Redis.connect(settings, only_reads)
    try:
        yield redis
    except StorageUnavailable:
        raise Failure(
            "Redis stopped answering midway. After a restore, empty it and start again."
        ) from None
    finally:
        await redis.close()


def _keys_in(path: Path) -> Iterator[StoredKey]:
    try:
        with path.open("rb") as file:
            is_gzipped = file.peek(2).startswith(b"\x1f\x8b")
            entries = (
                json.loads(line)
                for line in (gzip.GzipFile(fileobj=file) if is_gzipped else file)
                if line.strip()
            )
            header = next(entries)
            if header["bura_backup"] > _FILE_FORMAT or header["data_format"] > FORMAT:
                raise Failure(f"{path} was made by a later release. Restore it with that one.")
            for count, entry in enumerate(entries):
                if entry.get("keys") == count:
                    return
                if entry["kind"] not in _KINDS or not entry["name"].startswith("bura:"):
                    break
                contents = [b64decode(each, validate=True) for each in entry["contents"]]
                yield StoredKey(entry["name"], entry["kind"], int(entry["life_ms"]), contents)
    except (
        gzip.BadGzipFile,
        zlib.error,
        EOFError,
        StopIteration,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
    ):
        pass
    except OSError as error:
        raise Failure(f"Cannot read {path}: {error.strerror}.") from None
    raise Failure(f"{path} is not a whole Bura backup. Nothing was restored.")
