"""Waiting between tries."""

import asyncio
import random
import time

from bura_client.errors import BuraError

_FIRST_SECONDS, _LONGEST_SECONDS = 0.05, 1.5


class Backoff:
    """Longer each time, and jittered, so that a crowd does not come back all at once."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self.reset()

    def reset(self) -> None:
        self._delay = _FIRST_SECONDS
        self._worked_at = time.monotonic()

    async def wait_or_raise(self, error: BuraError) -> None:
        if not error.is_passing or time.monotonic() - self._worked_at >= self._patience:
            raise error
        await asyncio.sleep(max(error.retry_after, self._delay / 2) * random.uniform(1, 2))
        self._delay = min(self._delay * 2, _LONGEST_SECONDS)
