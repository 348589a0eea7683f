"""How long players wait after a table replica is killed."""

import asyncio
import time

_POLL_SECONDS = 0.02
_TOUCHED_SECONDS = 0.5
"""A seat that kept its stream, and waited no longer than this, did not feel the kill."""


async def keep_timing_gaps(bots):
    """Journals each time that a bot is without its stream."""
    last_connected = {}
    while True:
        now = time.monotonic()
        for bot in (bot for bot in bots if bot.table and bot.table.is_connected):
            table, reconnections, at = last_connected.get(bot, (None, 0, 0))
            if table is bot.table and table.reconnections > reconnections:
                bot.sittings[-1].gaps.append((at, now))
            last_connected[bot] = bot.table, bot.table.reconnections, now
        await asyncio.sleep(_POLL_SECONDS)


def pauses_after_kills(evidence):
    """Each touched seat's longest wait for a stream, an answer or a move, after a lone kill."""
    sittings = [sitting for account in evidence.accounts for sitting in account.sittings]
    for kill in evidence.faults:
        if kill.kind == "kill table" and not any(map(kill.overlaps, evidence.faults)):
            for sitting in sittings:
                gaps = _lengths_after(kill.began_at, sitting.gaps)
                longest = max([0, *gaps, *_lengths_after(kill.began_at, sitting.waits)])
                if gaps or longest > _TOUCHED_SECONDS:
                    yield longest


def _lengths_after(moment, spans):
    return [end - max(start, moment) for start, end in spans if start < moment + 1 and end > moment]
