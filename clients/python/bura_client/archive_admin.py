"""An operator's calls to the archive. Without one, they raise NO_ARCHIVE."""

import math
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import contextmanager
from datetime import datetime

from google.protobuf.timestamp_pb2 import Timestamp
from grpc import StatusCode

from bura.v1 import archive_pb2 as api
from bura.v1 import archive_pb2_grpc
from bura_client.backoff import Backoff
from bura_client.errors import BuraError
from bura_client.link import Link


def timestamp_of(time: datetime | None) -> Timestamp | None:
    """A time with no zone is in UTC."""
    if time is None:
        return None
    message = Timestamp()
    message.FromDatetime(time)
    return message


class ArchiveAdmin:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._route = link.players
        self._stub = link.players.stub(archive_pb2_grpc.ArchiveAdminServiceStub)

    async def results(
        self,
        cursor: str = "",
        *,
        since: datetime | None = None,
        with_records: bool = False,
        follow: bool = False,
    ) -> AsyncGenerator[api.StreamResultsResponse, None]:
        """Each finished match after `cursor`, once. A lost stream is resumed.

        With `follow` it never ends, and once it has connected it outwaits any outage.
        """
        request = api.StreamResultsRequest(
            cursor=cursor,
            since=timestamp_of(since),
            with_records=with_records,
            stop_at_end=not follow,
        )
        backoff = self._link.backoff()
        while True:
            stream = self._stub.StreamResults(request, metadata=self._link.metadata)
            try:
                with self._needing_an_archive():
                    while response := await self._link.read(self._route, stream):
                        request.cursor = response.cursor
                        if response.HasField("match"):
                            yield response
                        backoff = Backoff(math.inf) if follow else self._link.backoff()
                return
            except BuraError as error:
                await self._link.recover_from(error, backoff)
            finally:
                stream.cancel()

    async def prune(self, before: datetime, validate_only: bool = False) -> AsyncIterator[int]:
        """Deletes the matches that finished before a time, and yields how many so far."""
        request = api.PruneMatchesRequest(before=timestamp_of(before), validate_only=validate_only)
        stream = self._stub.PruneMatches(request, metadata=self._link.metadata)
        try:
            with self._needing_an_archive():
                while response := await self._link.read(self._route, stream, silence=None):
                    yield response.matches
        finally:
            stream.cancel()

    async def webhooks(self) -> list[api.Webhook]:
        with self._needing_an_archive():
            request = api.ListWebhooksRequest()
            answer = await self._link.call(self._route, self._stub.ListWebhooks, request)
        return list(answer.webhooks)

    async def retry_webhooks(self) -> int:
        """Returns how many deliveries are due again."""
        with self._needing_an_archive():
            request = api.RetryWebhooksRequest()
            answer = await self._link.call(self._route, self._stub.RetryWebhooks, request)
        return answer.deliveries

    @contextmanager
    def _needing_an_archive(self) -> Iterator[None]:
        try:
            yield
        except BuraError as error:
            if error.code is not StatusCode.UNIMPLEMENTED:
                raise
            sentence = (
                f"There is no archive at {self._route.address}. "
                "If this service has one elsewhere, name it as the archive server."
            )
            raise BuraError("NO_ARCHIVE", sentence, error.code) from None
