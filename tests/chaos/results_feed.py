"""An operator's system that follows the archive's results, and resumes from its cursor."""

import asyncio
from contextlib import asynccontextmanager

import grpc

from bura.v1 import archive_pb2, archive_pb2_grpc
from bura_serving.auth.tokens import Role
from tests.support.accounts import token_for
from tests.support.deployment import target
from tests.support.playing import bearer

_CHANNEL_OPTIONS = (("grpc.lb_policy_name", "round_robin"), ("grpc.max_reconnect_backoff_ms", 1000))
_RETRY_SECONDS = 0.2
_CATCHING_UP_SECONDS = 60


class ResultsFeed:
    def __init__(self, channel):
        self._channel = channel
        self._results, self._cursor = [], ""
        self.following = None

    def follow(self):
        self.following = asyncio.create_task(self._read(stop_at_end=False))

    async def catch_up(self):
        """Every match that it has been sent, up to the archive's end."""
        if self.following:
            if self.following.done():
                self.following.result()
            self.following.cancel()
        async with asyncio.timeout(_CATCHING_UP_SECONDS):
            await self._read(stop_at_end=True)
        return self._results

    async def read_afresh(self):
        return await ResultsFeed(self._channel).catch_up()

    async def _read(self, stop_at_end):
        stub = archive_pb2_grpc.ArchiveAdminServiceStub(self._channel)
        while True:
            request = archive_pb2.StreamResultsRequest(
                cursor=self._cursor, with_records=True, stop_at_end=stop_at_end
            )
            stream = stub.StreamResults(request, metadata=bearer(token_for(Role.OPERATOR)))
            try:
                async for response in stream:
                    self._cursor = response.cursor
                    self._results += [response] * response.HasField("match")
            except grpc.aio.AioRpcError as error:
                if error.code() not in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED):
                    raise
                await asyncio.sleep(_RETRY_SECONDS)
            else:
                return
            finally:
                stream.cancel()


@asynccontextmanager
async def following_results(stack):
    address = target(stack.replicas["archive"])
    async with grpc.aio.insecure_channel(address, _CHANNEL_OPTIONS) as channel:
        feed = ResultsFeed(channel)
        feed.follow()
        try:
            yield feed
        finally:
            feed.following.cancel()
