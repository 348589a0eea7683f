"""An operator's system that follows the stream of results, and resumes from its cursor."""

import asyncio
from contextlib import asynccontextmanager

import grpc

from bura.v1 import archive_pb2, archive_pb2_grpc
from bura_client.errors import from_rpc_error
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
        self.times_undone = 0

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
                if from_rpc_error(error, "players").reason == "CURSOR_UNDONE":
                    self._step_back()
                elif error.code() in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED):
                    await asyncio.sleep(_RETRY_SECONDS)
                else:
                    raise
            else:
                return
            finally:
                stream.cancel()

    def _step_back(self):
        """A failover lost what it last read. It takes that back, and must be sent it again."""
        self.times_undone += 1
        if self._results and self._results[-1].cursor == self._cursor:
            self._results.pop()
        self._cursor = self._results[-1].cursor if self._results else ""


@asynccontextmanager
async def following_results(stack):
    address = target(stack.replicas["players"])
    async with grpc.aio.insecure_channel(address, _CHANNEL_OPTIONS) as channel:
        feed = ResultsFeed(channel)
        feed.follow()
        try:
            yield feed
        finally:
            feed.following.cancel()
