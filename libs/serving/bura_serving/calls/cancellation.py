"""Steps that must not be left half done. A handler can be cancelled at any `await`."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")


async def uninterrupted(work: Coroutine[Any, Any, T]) -> T:
    """Puts off a cancellation until `work` has ended, so `work` needs timeouts of its own."""
    task = asyncio.create_task(work)
    try:
        await asyncio.wait([task])
    except asyncio.CancelledError as cancellation:
        while not task.done():
            with suppress(asyncio.CancelledError):
                await asyncio.wait([task])
        raise cancellation from None if task.cancelled() else task.exception()
    return task.result()


def is_being_cancelled() -> bool:
    """gRPC raises `CancelledError` in the reader of a cancelled call, whose own task goes on."""
    task = asyncio.current_task()
    return bool(task and task.cancelling())
