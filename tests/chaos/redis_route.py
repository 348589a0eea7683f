"""One process's own way to Redis, so that it alone can be partitioned from it."""

import re
from contextlib import AsyncExitStack, asynccontextmanager

from tests.support.proxy import Proxy

_ADDRESS = re.compile(rb"(127\.0\.0\.1(?::|\r\n:|\r\n\$5\r\n))(\d{5})")
"""As a URL or MOVED, CLUSTER SLOTS and Sentinel write one."""


class RedisRoute:
    """A relay to each server. Answers that name a server are made to name its relay."""

    def __init__(self, redis):
        self._redis = redis
        self.relays = {
            node.port: Proxy(node.port, self._through_relays)
            for node in redis.nodes + redis.sentinels
        }

    @property
    def url(self):
        return self._through_relays(self._redis.url.encode()).decode()

    def _through_relays(self, data):
        def relayed(found):
            relay = self.relays.get(int(found[2]))
            return b"%s%d" % (found[1], relay.port) if relay else found[0]

        return _ADDRESS.sub(relayed, data)


@asynccontextmanager
async def route_to(redis):
    route = RedisRoute(redis)
    async with AsyncExitStack() as exits:
        for relay in route.relays.values():
            await exits.enter_async_context(relay)
        yield route
