"""Restoring from one open database into another, with no service running."""

from contextlib import suppress
from datetime import datetime

from bura.internal.v1.backup_pb2 import RestoreOutcome
from bura_players.backups.dumps import Dump
from bura_players.backups.restore import restoring
from bura_players.backups.steps import clear_leftovers
from bura_players.storage.database import Database
from bura_serving.refusals import Refused


async def restore_from(
    source: Database, target: Database, replace: bool, operator: str, made: datetime | None = None
) -> RestoreOutcome:
    """`made` is the time of the earlier release's backup that `source` was migrated from."""
    async with source.session() as session, restoring(target, replace, operator) as restore:
        dump = await session.run(Dump)
        while frame := await session.run(dump.read):
            await restore.add(frame)
        await restore.finish(round(made.timestamp() * 1000) if made else None)
        outcome = await restore.commit()
    with suppress(Refused):  # Then the service does it.
        await clear_leftovers(target)
    return outcome
