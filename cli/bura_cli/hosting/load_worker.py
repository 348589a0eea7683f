"""A load test's worker, tuned as the services are so that its pauses do not count as theirs."""

import uvloop

from bura_loadtest.worker import work
from bura_serving.runtime.collector import collecting
from bura_serving.runtime.event_loop import ServingLoop


async def _work() -> None:
    async with collecting():
        await work()


if __name__ == "__main__":
    uvloop.run(_work(), loop_factory=ServingLoop)
