import asyncio
import inspect
import time


async def eventually(condition, seconds=60, ignoring=()):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            value = condition()
            value = await value if inspect.isawaitable(value) else value
        except ignoring as error:
            value, last = None, error
        else:
            last = value
        if value:
            return value
        assert time.monotonic() < deadline, f"still waiting after {seconds} s; last saw {last!r}"
        await asyncio.sleep(0.03)
