"""Discovering which server is the primary for each key.

redis-py discovers a Cluster. Its `Sentinel.discover_master` is not used: it believes the first
Sentinel that answers, and reads only `SENTINEL MASTERS`. That gives the old primary on the leader
of a failover until the failover is over, and on a partitioned Sentinel until the partition heals.
Writes that the old primary acknowledges meanwhile are lost.
"""

import asyncio
import logging
from bisect import bisect_right
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from redis.asyncio.cluster import ClusterNode, RedisCluster
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.crc import key_slot
from redis.exceptions import RedisClusterException, RedisError

from bura_serving import metrics
from bura_serving.redis.connections import FAILURES, connection_options, pool_for
from bura_serving.redis.pipelining import TIMEOUT_SECONDS, PipelinedConnection
from bura_serving.redis.url import Address, Layout, RedisUrl

_STRAGGLER_SECONDS = 0.2

# redis-py logs this as an error at every try while a Cluster is away. We log an outage once.
logging.getLogger("redis.asyncio.cluster").addFilter(
    lambda record: not record.getMessage().startswith("Topology refresh failed")
)


class Primaries(NamedTuple):
    first_slots: tuple[int, ...]
    addresses: tuple[Address, ...]

    def of(self, key: str) -> Address:
        if len(self.addresses) == 1:
            return self.addresses[0]
        tag = key[key.index("{") + 1 : key.index("}")]
        return self.addresses[bisect_right(self.first_slots, _slot_of(tag)) - 1]


@lru_cache(maxsize=4096)
def _slot_of(tag: str) -> int:
    return key_slot(tag.encode())


class Topology:
    def __init__(self, url: RedisUrl) -> None:
        self._url = url
        self._cluster = _cluster_client(url) if url.layout is Layout.CLUSTER else None
        self._sentinels = [
            PipelinedConnection(pool_for(address, url, sentinel=True))
            for address in (url.addresses if url.layout is Layout.SENTINEL else ())
        ]

    async def discover(self) -> Primaries:
        if self._sentinels:
            return Primaries((0,), (await self._ask_sentinels(),))
        if self._cluster:
            return await _ask_cluster(self._cluster)
        return Primaries((0,), self._url.addresses)

    async def close(self) -> None:
        for sentinel in self._sentinels:
            await sentinel.close()
        if self._cluster:
            with suppress(*FAILURES):  # A hung server does not answer the close of TLS.
                await self._cluster.aclose()

    async def _ask_sentinels(self) -> Address:
        """Sentinels disagree for a moment after a failover, and the highest epoch is right."""
        asked = [asyncio.create_task(self._ask_sentinel(each)) for each in self._sentinels]
        try:
            for answer in asyncio.as_completed(asked):
                if isinstance(await answer, tuple):
                    await asyncio.wait(asked, timeout=_STRAGGLER_SECONDS)
                    break
            answers = [task.result() for task in asked if task.done()]
        finally:
            for task in asked:
                task.cancel()
        by_epoch = [answer for answer in answers if isinstance(answer, tuple)]
        metrics.SILENT_SENTINELS.set(len(asked) - len(by_epoch))
        if not by_epoch:
            raise RedisError(f"no Sentinel named a primary ({answers[0]})")
        return max(by_epoch)[1]

    async def _ask_sentinel(self, sentinel: PipelinedConnection) -> tuple[int, Address] | Exception:
        try:
            state, (host, port) = await asyncio.gather(
                sentinel.send("SENTINEL", "MASTER", self._url.primary_name),
                sentinel.send("SENTINEL", "GET-MASTER-ADDR-BY-NAME", self._url.primary_name),
            )
        except FAILURES as error:
            return error
        return int(state[state.index(b"config-epoch") + 1]), Address(host.decode(), int(port))


def _cluster_client(url: RedisUrl) -> RedisCluster:
    options = connection_options(url)
    options["retry"] = Retry(NoBackoff(), 1)  # The retry goes to another node.
    options["socket_timeout"] = options["socket_connect_timeout"] = TIMEOUT_SECONDS
    seeds = [ClusterNode(*address) for address in url.addresses]
    return RedisCluster(startup_nodes=seeds, dynamic_startup_nodes=False, ssl=url.tls, **options)


async def _ask_cluster(cluster: RedisCluster) -> Primaries:
    """By `CLUSTER SLOTS`: refreshing the client's own slot map would stall the event loop."""
    try:
        slots: Any = await cluster.cluster_slots()
    except RedisClusterException as error:
        raise error.__cause__ or error from None  # It wraps even a wrong password.
    if not slots:
        raise RedisError("the cluster has no slots assigned")
    ranges = sorted((first, *shard["primary"]) for (first, _), shard in slots.items())
    asked = cluster.get_default_node().host  # What an empty host stands for.
    primaries = tuple(Address(host or asked, port) for _, host, port in ranges)
    return Primaries(tuple(first for first, _, _ in ranges), primaries)
