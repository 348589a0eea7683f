"""bura.internal.v1.FeedService."""

import time

from bura.internal.v1 import feed_pb2 as api
from bura_players.contacts import relations
from bura_players.feed import changes
from bura_players.moderation import blocked_words
from bura_players.storage.database import Database
from bura_serving.calls.rpc import Call


class FeedServicer:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.heard_at: dict[str, float] = {}
        """When each service last asked, by the monotonic clock."""

    async def ListChanges(
        self, request: api.ListChangesRequest, call: Call
    ) -> api.ListChangesResponse:
        self.heard_at[call.caller.id] = time.monotonic()
        return await self._database.read(changes.since, request.cursor)

    async def ListBlocks(
        self, request: api.ListBlocksRequest, call: Call
    ) -> api.ListBlocksResponse:
        blocks = await self._database.read(relations.blocks_after, request.after)
        return api.ListBlocksResponse(blocks=blocks)

    async def ListBlockedWords(
        self, request: api.ListBlockedWordsRequest, call: Call
    ) -> api.ListBlockedWordsResponse:
        return api.ListBlockedWordsResponse(words=await self._database.read(blocked_words.read))
