"""The note that a whole backup leaves in Redis, which the services turn into metrics."""

import asyncio
import time
from contextlib import suppress

from prometheus_client import Gauge

from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.refusals import Refused

_KEYS = ["bura:{format}:backup"]
_LAST_BACKUP = Script(__file__, "last_backup", when_full=True)
_READ_SECONDS = 5

_MADE = Gauge("bura_last_backup_seconds", "When the last whole backup was made; 0 for never.")
_VOLUME = Gauge("bura_backup_volume_ratio", "How full that left its disk; 0 if unknown.")


async def note_backup(redis: Redis, volume_ratio: float) -> None:
    await redis.run(_LAST_BACKUP, _KEYS, f"{time.time():.0f} {volume_ratio:.3f}")


async def keep_reporting_backups(redis: Redis) -> None:
    while True:
        with suppress(Refused):
            made, ratio = (await redis.run(_LAST_BACKUP, _KEYS) or b"0 0").split()[:2]
            _MADE.set(float(made))
            _VOLUME.set(float(ratio))
        await asyncio.sleep(_READ_SECONDS)
