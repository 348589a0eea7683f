"""The longest time for which a service's event loop answered nothing, seen from outside it."""

import asyncio
import gc
import time
from typing import Any

import grpc
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest
from grpc_reflection.v1alpha.reflection_pb2_grpc import ServerReflectionStub

from bura_cli.hosting.separate_stack import ServiceProcess, address_of

_INTERVAL_SECONDS = 0.01


class PauseWatch:
    """It asks on a reflection stream, which the loop serves with no queue of ours and no Redis.

    The figure is the longest gap between two answers, so it overstates by up to the interval.
    """

    def __init__(self, service: ServiceProcess) -> None:
        self._address = address_of([service])
        self._longest = 0.0
        self._asking: asyncio.Task[None] | None = None

    def start(self) -> None:
        gc.freeze()  # Or this process's own collections would count.
        self._asking = asyncio.create_task(self._keep_asking())

    def stop(self) -> float:
        """Returns the longest pause, in seconds."""
        assert self._asking
        if not self._asking.cancel():
            self._asking.result()
        gc.unfreeze()
        return self._longest

    async def _keep_asking(self) -> None:
        async with grpc.aio.insecure_channel(self._address) as channel:
            stub: Any = ServerReflectionStub(channel)  # type: ignore[arg-type]
            stream = stub.ServerReflectionInfo()
            answered_at = time.monotonic()
            while True:
                await stream.write(ServerReflectionRequest(list_services=""))
                await stream.read()
                before, answered_at = answered_at, time.monotonic()
                self._longest = max(self._longest, answered_at - before)
                await asyncio.sleep(_INTERVAL_SECONDS)
