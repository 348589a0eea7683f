"""Redis as a provider runs it: behind a private CA, with a user who is denied @admin."""

from contextlib import asynccontextmanager

from tests.support.redis_servers import Single

_USER = "user bura on >only-for-tests ~bura:* &bura:* +@all -@admin"


class Managed(Single):
    @property
    def url(self):
        primary = self.nodes[0].address
        return f"rediss://bura:only-for-tests@{primary}?ssl_ca_certs={self.ca}"

    async def start(self):
        primary = await self._add_node()
        for _ in range(self.replicas):
            await self._add_node(f"replicaof 127.0.0.1 {primary.port}")
        await self.settled()

    async def denials(self):
        return await self.nodes[0].do("ACL", "LOG")


@asynccontextmanager
async def managed_redis(folder, replicas=0, settings=()):
    redis = Managed(folder, tls=True, settings=[_USER, *settings])
    redis.replicas = replicas
    try:
        await redis.start()
        yield redis
    finally:
        redis.stop()
