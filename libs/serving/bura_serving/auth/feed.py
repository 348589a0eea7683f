"""Following the players service's feed of changes to accounts."""

import asyncio
from collections.abc import Awaitable, Callable

from bura.internal.v1 import feed_pb2_grpc
from bura.internal.v1.feed_pb2 import ListChangesRequest, ListChangesResponse
from bura_serving.auth.peers import Peer
from bura_serving.refusals import Refused, players_unavailable

_POLL_SECONDS = 1
_TIMEOUT_SECONDS = 2

Fetch = Callable[[str], Awaitable[ListChangesResponse]]
"""Takes a cursor, and raises `Refused` while the feed cannot be read."""
Reader = Callable[[ListChangesResponse], Awaitable[None]]
"""It is given every answer, empty ones too. If it raises `Refused`, the answer comes again."""


class Feed:
    def __init__(self, fetch: Fetch, *readers: Reader) -> None:
        self.is_away = False
        """Whether the latest attempt to read it failed."""
        self.has_caught_up = False
        """Whether it has ever been read to its end."""
        self._fetch = fetch
        self._readers = readers
        self._is_to_start_over = False

    def start_over(self) -> None:
        """For a reader that has lost what it made of the changes so far."""
        self._is_to_start_over = True

    async def keep_following(self) -> None:
        cursor = ""
        while True:
            page = None
            if self._is_to_start_over:
                cursor, self._is_to_start_over = "", False
            try:
                page = await self._fetch(cursor)
                self.is_away = False
                for read in self._readers:
                    await read(page)
            except Refused:
                self.is_away = page is None
            else:
                cursor = page.cursor
                if page.more:
                    continue
                self.has_caught_up = True
            await asyncio.sleep(_POLL_SECONDS)


def fetch_from(players: Peer) -> Fetch:
    stub = feed_pb2_grpc.FeedServiceStub(players.channel)
    return lambda cursor: players.call(
        stub.ListChanges, ListChangesRequest(cursor=cursor), _TIMEOUT_SECONDS, players_unavailable
    )
