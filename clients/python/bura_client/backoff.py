"""Waiting between retries."""

import asyncio
import random
import time

from bura_client.errors import BuraError

_FIRST_SECONDS, _MAX_SECONDS = 0.05, 1.5


class Backoff:
    """Exponential backoff with jitter, which gives up after `patience` seconds of failures."""

    def __init__(self, patience: float, longest_delay: float = _MAX_SECONDS) -> None:
        self._patience = patience
        self._longest_delay = longest_delay
        self.reset()

    def reset(self) -> None:
        self._delay = _FIRST_SECONDS
        self._succeeded_at = time.monotonic()

    async def wait_or_raise(self, error: BuraError) -> None:
        if not error.is_passing or time.monotonic() - self._succeeded_at >= self._patience:
            raise error
        await asyncio.sleep(max(error.retry_after, self._delay / 2) * random.uniform(1, 2))
        self._delay = min(self._delay * 2, self._longest_delay)
