"""Counting who waits and who plays, for the dashboard."""

import asyncio
from contextlib import suppress

from bura_matchmaker import metrics
from bura_matchmaker.lobby.store import LobbyStore
from bura_serving.refusals import Refused

_COUNT_SECONDS = 5


async def keep_counting(store: LobbyStore) -> None:
    while True:
        with suppress(Refused):
            activity = await store.activity()
            metrics.WAITING.set(activity.players_waiting)
            metrics.PLAYING.set(activity.players_playing)
        await asyncio.sleep(_COUNT_SECONDS)
