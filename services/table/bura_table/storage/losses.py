"""Whether Redis has lately lost its data, and with it the matches that were in play."""

from bura.internal.v1.feed_pb2 import ListChangesResponse
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.redis.store_watch import EMPTIED_KEY, STORE_ID_KEY
from bura_table.storage.keys import LOSS_KEY

_LOSSES = Script(__file__, "losses", when_full=True)


class Losses:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    async def is_recent(self) -> bool:
        return bool(await self._redis.run(_LOSSES, (LOSS_KEY, EMPTIED_KEY, STORE_ID_KEY)))

    async def remember(self, page: ListChangesResponse) -> None:
        """A reader of the feed, so that a loss is kept in mind though nobody asks on its day."""
        await self.is_recent()
