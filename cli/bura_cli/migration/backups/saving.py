"""A copy of unmigrated data that version 0.2.0 can restore. Nothing writes while it is made."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path

from bura_cli.failure import Failure
from bura_cli.migration import old_keys
from bura_cli.migration.backups.archive_dump import dump_archive
from bura_cli.migration.backups.file import KINDS, KeyPart, writing
from bura_cli.migration.bulk_redis import BulkRedis, Command, pairs

_PAGE = 200


async def save_unmigrated(path: Path, redis: BulkRedis, archive_url: str | None) -> None:
    print(f"Saving a copy in {path}.")
    with writing(path, has_archive=bool(archive_url)) as writer:
        async for names in redis.keys("bura:*"):
            async for part in _parts(redis, list(filter(old_keys.is_data, names))):
                writer.add_key(part)
        if archive_url:
            await asyncio.to_thread(lambda: any(map(writer.add_piece, dump_archive(archive_url))))
    saved = f"{writer.keys:,} keys" + " and the archive" * bool(archive_url)
    print(f"Saved {saved}. The copy holds cards and password hashes: keep it private.")


async def _parts(redis: BulkRedis, names: list[str]) -> AsyncIterator[KeyPart]:
    described = await redis.ask_all((ask, name) for name in names for ask in ("TYPE", "PTTL"))
    keys = [
        KeyPart(name, kind.decode(), life_ms, [])
        for name, (kind, life_ms) in zip(names, pairs(described), strict=True)
        if kind != b"none" and life_ms != -2  # It has just expired.
    ]
    for key in keys:
        if key.kind not in KINDS:
            raise Failure(f"No release wrote the key {key.name!r}. Rename it.")
    for key, reply in zip(keys, await redis.ask_all(_page(key, 0) for key in keys), strict=True):
        while reply:
            if key.kind == "string":
                cursor, page = 0, [reply]
            elif key.kind == "list":
                cursor, page = key.start + _PAGE if len(reply) == _PAGE else 0, reply
            else:
                cursor, page = int(reply[0]), reply[1]
            if page:
                yield key._replace(contents=page)
            key = key._replace(start=key.start + len(page))
            reply = cursor and await redis.ask(*_page(key, cursor))


def _page(key: KeyPart, cursor: int) -> Command:
    if key.kind == "string":
        return "GET", key.name
    if key.kind == "list":
        return "LRANGE", key.name, cursor, cursor + _PAGE - 1
    return f"{key.kind[0].upper()}SCAN", key.name, cursor, "COUNT", _PAGE
