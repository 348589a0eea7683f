"""A spectator who watches one public table after another, and journals what it is told."""

import asyncio

from tests.support.bots import expecting
from tests.support.journal import Sitting


class Spectator:
    def __init__(self, client, bots, rng):
        self.client = client
        self.sittings = []
        self._bots, self._rng = bots, rng
        self._is_leaving = False

    async def run(self):
        while not self._is_leaving:
            tables = [bot.table for bot in self._bots if bot.table]
            if dealt := [table for table in tables if table.info.public and table.view.hand_number]:
                await self._watch(self._rng.choice(dealt).id)
            await asyncio.sleep(0.1)

    def leave(self):
        self._is_leaving = True

    async def _watch(self, table_id):
        table = await self.client.watch(table_id)
        self.sittings.append(sitting := Sitting(table_id, seat=None))
        with expecting("MATCH_NOT_OVER"):
            await self._read_record(sitting)
        async for update in table.updates():
            sitting.updates.append(update)
        await self._read_record(sitting)
        await self._read_record(self._rng.choice(self.sittings))  # Its log may have left Redis.

    async def _read_record(self, sitting):
        sitting.records.append(await self.client.get_record(sitting.table_id))
