"""When the last whole backup was made, as metrics."""

import asyncio
import math
from contextlib import suppress

from prometheus_client import Gauge
from sqlalchemy import Connection, select

from bura_players.storage.database import Database
from bura_players.storage.dialects import upsert
from bura_players.storage.schema.restores import last_backup
from bura_serving.refusals import Refused

_READ_SECONDS = 5

_MADE = Gauge("bura_last_backup_seconds", "When the last whole backup was made; 0 for never.")
_VOLUME = Gauge("bura_backup_volume_ratio", "How full that left its disk; 0 if unknown.")
_MADE.set(math.nan)  # Until it is known.


def note(connection: Connection, made_ms: int, volume_ratio: float = 0) -> None:
    if made_ms > _read(connection)[0]:
        row = {"id": 1, "made_ms": made_ms, "volume_ratio": volume_ratio}
        upsert(connection, last_backup, [row])


async def report(database: Database) -> None:
    made_ms, volume_ratio = await database.read_any_store(_read)
    _MADE.set(made_ms // 1000)
    _VOLUME.set(volume_ratio)


async def keep_reporting(database: Database) -> None:
    while True:
        with suppress(Refused):
            await report(database)
        await asyncio.sleep(_READ_SECONDS)


def _read(connection: Connection) -> tuple[int, float]:
    row = connection.execute(select(last_backup)).first()
    return (row.made_ms, row.volume_ratio) if row else (0, 0)
