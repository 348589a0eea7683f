"""Connecting to what is backed up or restored."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from enum import Enum

from bura_serving.redis.client import Redis
from bura_serving.redis.settings import RedisSettings


class Store(Enum):
    REDIS = "redis"
    ARCHIVE = "archive"


@asynccontextmanager
async def reach_redis(
    settings: RedisSettings | None, only_reads: bool = False
) -> AsyncIterator[Redis | None]:
    redis = await Redis.connect(settings, only_reads, serves=False) if settings else None
    try:
        yield redis
    finally:
        if redis:
            await redis.close()


def warn(sentences: str) -> None:
    print(f"WARNING: {sentences}", file=sys.stderr)
