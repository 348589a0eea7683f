"""bura.internal.v1.FeedService."""

from bura.internal.v1 import feed_pb2 as api
from bura_players.contacts import relations
from bura_players.feed import changes
from bura_players.storage.database import Database
from bura_serving.calls.rpc import Call


class FeedServicer:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def ListChanges(
        self, request: api.ListChangesRequest, call: Call
    ) -> api.ListChangesResponse:
        return await self._database.read(changes.since, request.cursor)

    async def ListBlocks(
        self, request: api.ListBlocksRequest, call: Call
    ) -> api.ListBlocksResponse:
        blocks = await self._database.read(relations.blocks_after, request.after)
        return api.ListBlocksResponse(blocks=blocks)
