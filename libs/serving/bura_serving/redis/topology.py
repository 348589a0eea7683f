"""Finding which server is the primary for each key."""

import asyncio
from bisect import bisect_right
from functools import lru_cache
from typing import Any, NamedTuple

from redis.crc import key_slot
from redis.exceptions import RedisError

from bura_serving.redis.connections import FAILURES, connection_to
from bura_serving.redis.pipelining import PipelinedConnection
from bura_serving.redis.url import Address, Layout, RedisUrl

_STRAGGLER_SECONDS = 0.2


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
        self._connections: dict[Address, PipelinedConnection] = {}
        self._cluster_nodes: list[Address] = []

    async def discover(self) -> Primaries:
        if self._url.layout is Layout.SENTINEL:
            return Primaries((0,), (await self._ask_sentinels(),))
        if self._url.layout is Layout.CLUSTER:
            return await self._ask_cluster()
        return Primaries((0,), self._url.addresses)

    async def close(self) -> None:
        for connection in list(self._connections.values()):
            await connection.close()

    def _connection(self, address: Address) -> PipelinedConnection:
        if address not in self._connections:
            sentinel = self._url.layout is Layout.SENTINEL
            self._connections[address] = PipelinedConnection(
                connection_to(address, self._url, sentinel)
            )
        return self._connections[address]

    async def _ask_sentinels(self) -> Address:
        """Sentinels disagree for a moment after a failover, and the newest epoch is right."""
        asked = [asyncio.create_task(self._ask_sentinel(each)) for each in self._url.addresses]
        try:
            for answer in asyncio.as_completed(asked):
                if isinstance(await answer, tuple):
                    await asyncio.wait(asked, timeout=_STRAGGLER_SECONDS)
                    break
            answers = [task.result() for task in asked if task.done()]
        finally:
            for task in asked:
                task.cancel()
        opinions = [answer for answer in answers if isinstance(answer, tuple)]
        if not opinions:
            raise RedisError(f"no Sentinel named a primary ({answers[0]})")
        return max(opinions)[1]

    async def _ask_sentinel(self, sentinel: Address) -> tuple[int, Address] | Exception:
        connection, name = self._connection(sentinel), self._url.primary_name
        try:
            facts, (host, port) = await asyncio.gather(
                connection.send("SENTINEL", "MASTER", name),
                connection.send("SENTINEL", "GET-MASTER-ADDR-BY-NAME", name),
            )
        except FAILURES as error:
            return error
        return int(facts[facts.index(b"config-epoch") + 1]), Address(host.decode(), int(port))

    async def _ask_cluster(self) -> Primaries:
        failure: Exception = RedisError("the cluster has no slots assigned")
        for node in dict.fromkeys([*self._cluster_nodes, *self._url.addresses]):
            try:
                ranges = sorted(await self._connection(node).send("CLUSTER", "SLOTS"))
            except FAILURES as error:
                failure = error
                continue
            if ranges:
                others = [_address(member, node) for each in ranges for member in each[2:]]
                self._cluster_nodes = [node, *others]
                primaries = tuple(_address(each[2], node) for each in ranges)
                return Primaries(tuple(each[0] for each in ranges), primaries)
        raise failure


def _address(member: list[Any], asked: Address) -> Address:
    """An empty host means "the one that you reached me at"."""
    return Address(member[0].decode() if member[0] else asked.host, member[1])
