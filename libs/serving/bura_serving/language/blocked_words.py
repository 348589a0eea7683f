"""A process's copy of the host's blocked words, which it keeps from the feed."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from bura.internal.v1 import feed_pb2, feed_pb2_grpc
from bura_serving.auth.peers import Peer
from bura_serving.language.word_list import WordList
from bura_serving.refusals import Refused, players_unavailable

_TIMEOUT_SECONDS = 2


class BlockedWords:
    def __init__(self, fetch: Callable[[], Awaitable[Sequence[str]]]) -> None:
        self.list = WordList()
        self._fetch = fetch
        self._is_stale = True

    @classmethod
    def kept_by(cls, players: Peer) -> "BlockedWords":
        method = feed_pb2_grpc.FeedServiceStub(players.channel).ListBlockedWords

        async def fetch() -> Sequence[str]:
            request = feed_pb2.ListBlockedWordsRequest()
            found = await players.call(method, request, _TIMEOUT_SECONDS, players_unavailable)
            return found.words

        return cls(fetch)

    async def read(self, page: feed_pb2.ListChangesResponse) -> None:
        """A reader of the feed."""
        self._is_stale |= page.restarted or any(each.blocked_words for each in page.changes)
        if self._is_stale:
            with suppress(Refused):
                self.list = await asyncio.to_thread(WordList, await self._fetch())
                self._is_stale = False
