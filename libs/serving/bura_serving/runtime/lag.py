"""Event-loop lag: how late a timer's work runs."""

import asyncio
import time

from bura_serving import metrics
from bura_serving.runtime.pacing import Pacer

_SAMPLE_SECONDS = 0.1
_MAX_SAMPLE_SECONDS = 0.05
"""Samples are clamped, so that one long stall does not read as overload."""
_RISING_WEIGHT, _FALLING_WEIGHT = 0.1, 0.02
"""The lag rises in a second but falls over several, so that a lull does not admit a burst."""


class LoopLag:
    def __init__(self, pacer: Pacer | None = None) -> None:
        self.seconds = 0.0
        """An exponential moving average of how long a stream's message waits for the loop."""
        self._pacer = pacer

    async def keep_measuring(self) -> None:
        while True:
            due = time.monotonic() + _SAMPLE_SECONDS
            await asyncio.sleep(_SAMPLE_SECONDS)
            if self._pacer:
                await self._pacer.take_turn()
            lag = max(0.0, time.monotonic() - due)
            metrics.LOOP_LAG.observe(lag)
            change = min(lag, _MAX_SAMPLE_SECONDS) - self.seconds
            self.seconds += change * (_RISING_WEIGHT if change > 0 else _FALLING_WEIGHT)
