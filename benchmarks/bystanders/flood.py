"""One account repeats a case's calls, by gRPC and as JSON at once, at its permitted rate."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from benchmarks.worst_cpu.cases.case import Case, Step
from benchmarks.worst_cpu.rpcs import Request
from benchmarks.worst_cpu.stack import Stack
from benchmarks.worst_cpu.transports import Answer, Grpc, Json, Refusal, Transport

SERVED = "served"

_IN_FLIGHT = 16
_CALLS_PER_SECOND = 200


@asynccontextmanager
async def flooding(
    stack: Stack, case: Case, step: Step, address: str
) -> AsyncIterator[Counter[str]]:
    """Counts how its calls end: `SERVED`, or a refusal's reason."""
    outcomes, next_at = Counter[str](), time.monotonic()

    async def pace(_: Request) -> None:
        nonlocal next_at
        next_at = max(next_at + 1 / _CALLS_PER_SECOND, time.monotonic())
        await asyncio.sleep(next_at - time.monotonic())

    async def keep_calling(transport: Transport) -> None:
        async def send(request: Request, /) -> Answer:
            answer = await transport(request)
            outcomes[SERVED] += 1
            return answer

        while not is_over:
            try:
                await step(send)
            except Refusal as refusal:
                outcomes[str(refusal)] += 1

    kinds, is_over = [Grpc, Grpc if case.is_grpc_only else Json] * (_IN_FLIGHT // 2), False
    async with asyncio.TaskGroup() as group:
        callers = [group.create_task(keep_calling(kind(stack, address, pace))) for kind in kinds]
        yield outcomes
        is_over = True  # gRPC can swallow a cancellation.
        for caller in callers:
            caller.cancel()
