"""How far behind its work a process is."""

import asyncio
import time

from bura_serving import metrics
from bura_serving.runtime.pacing import Pacer

_SAMPLE_SECONDS = 0.1
_LONGEST_SAMPLE = 0.05
"""One long stall is not a load, so a sample counts only up to this."""
_RISE, _FALL = 0.1, 0.02


class LoopLag:
    def __init__(self, pacer: Pacer | None = None) -> None:
        self.seconds = 0.0
        """What a stream's message waits. It rises in a second, but outlasts a lull of a few."""
        self._pacer = pacer

    async def keep_measuring(self) -> None:
        while True:
            due = time.monotonic() + _SAMPLE_SECONDS
            await asyncio.sleep(_SAMPLE_SECONDS)
            if self._pacer:
                await self._pacer.take_turn()
            lag = max(0.0, time.monotonic() - due)
            metrics.LOOP_LAG.observe(lag)
            change = min(lag, _LONGEST_SAMPLE) - self.seconds
            self.seconds += change * (_RISE if change > 0 else _FALL)
