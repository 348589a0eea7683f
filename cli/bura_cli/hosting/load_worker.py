"""A load test's worker, tuned as the services are so that its pauses do not count as theirs."""

import asyncio

import uvloop

from bura_loadtest.worker import work
from bura_serving.runtime.collector import keep_collecting
from bura_serving.runtime.event_loop import ServingLoop


async def _work() -> None:
    collecting = asyncio.create_task(keep_collecting())
    try:
        await work()
    finally:
        collecting.cancel()


if __name__ == "__main__":
    uvloop.run(_work(), loop_factory=ServingLoop)
