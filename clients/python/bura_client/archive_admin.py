"""An operator's calls about finished matches and their webhooks."""

import math
from collections.abc import AsyncGenerator, AsyncIterator
from datetime import datetime

from google.protobuf.timestamp_pb2 import Timestamp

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
                while response := await self._link.read(self._link.players, stream):
                    request.cursor = response.cursor
                    if response.HasField("match"):
                        yield response
                    backoff = Backoff(math.inf) if follow else self._link.backoff()
                return
            except BuraError as error:
                await self._link.recover_from(error, backoff)
            finally:
                stream.cancel()

    async def prune(
        self, before: datetime, validate_only: bool = False, reason: str = ""
    ) -> AsyncIterator[int]:
        """Deletes the matches that finished before a time, and yields how many so far."""
        request = api.PruneMatchesRequest(
            before=timestamp_of(before), validate_only=validate_only, reason=reason
        )
        stream = self._stub.PruneMatches(request, metadata=self._link.metadata)
        try:
            while response := await self._link.read(self._link.players, stream, silence=None):
                yield response.matches
        finally:
            stream.cancel()

    async def webhooks(self) -> list[api.Webhook]:
        request = api.ListWebhooksRequest()
        return list((await self._link.ask_players(self._stub.ListWebhooks, request)).webhooks)

    async def retry_webhooks(self) -> int:
        """Returns how many deliveries are due again."""
        request = api.RetryWebhooksRequest()
        return (await self._link.ask_players(self._stub.RetryWebhooks, request)).deliveries
