"""The coaches that a gateway can reach, and which of them each stream of advice belongs with.

gRPC balances calls as they start, so a long-lived stream would never reach a new coach. Here each
stream ranks the coaches by rendezvous hashing: a new coach comes first for its share of the
streams, and no other stream moves.
"""

import asyncio
import socket
from collections.abc import Collection
from contextlib import suppress
from itertools import count
from typing import Any

import grpc

from bura_gateway.upstreams import Metadata, Upstream
from bura_serving.auth.channels import IP_SCHEMES, channel_to, grpc_target
from bura_serving.runtime.tasks import Tasks

_CHECK_SECONDS = 1
_CHECKS_A_LOOKUP = 5
_GRACE_SECONDS = 60
_PATH = "/bura.v1.CoachService/StreamAdvice"
_ANY = "any"
"""The gateway's balanced channel, for while no coach is known to answer."""


class Coaches:
    def __init__(
        self, address: str, tls: grpc.ChannelCredentials | None, upstream: Upstream, tasks: Tasks
    ) -> None:
        self.upstream = upstream
        self.answering: frozenset[str] = frozenset()
        """Their gRPC targets. It is replaced only when it changes."""
        self._target = grpc_target(address).removeprefix("dns:///")
        self._tls = tls
        self._tasks = tasks
        self._channels: dict[str, grpc.aio.Channel] = {}

    def choose(self, stream_key: int, tried: Collection[str] = ()) -> str | None:
        untried = [each for each in self.answering or [_ANY] if each not in tried]
        return max(untried, key=lambda coach: hash(f"{stream_key} {coach}"), default=None)

    def open(self, coach: str, metadata: Metadata) -> Any:
        channel: Any = self._channels.get(coach, self.upstream.channel)
        return channel.stream_stream(_PATH)(metadata=metadata)

    async def keep_finding(self) -> None:
        for check in count():
            if check % _CHECKS_A_LOOKUP == 0:
                with suppress(OSError, UnicodeError):  # Those last known may well still serve.
                    self._connect_to(await self._look_up())
            await asyncio.sleep(_CHECK_SECONDS)
            if (answering := frozenset(filter(self._answers, self._channels))) != self.answering:
                self.answering = answering

    async def close(self) -> None:
        await asyncio.gather(*(channel.close() for channel in self._channels.values()))

    async def _look_up(self) -> set[str]:
        if self._target.startswith(IP_SCHEMES):
            scheme, _, listed = self._target.partition(":")
            return {f"{scheme}:{each}" for each in listed.split(",")}
        host, _, port = self._target.rpartition(":")
        found = await asyncio.get_running_loop().getaddrinfo(
            host.strip("[]"), port, type=socket.SOCK_STREAM
        )
        return {
            f"ipv4:{ip}:{port}" if family == socket.AF_INET else f"ipv6:[{ip}]:{port}"
            for family, _, _, _, (ip, *_) in found
        }

    def _connect_to(self, coaches: set[str]) -> None:
        name = "" if self._target.startswith(IP_SCHEMES) else self._target
        for coach in coaches - self._channels.keys():
            self._channels[coach] = channel_to(coach, self._tls, authority=name)
            self._channels[coach].get_state(try_to_connect=True)
        for coach in self._channels.keys() - coaches:
            self._tasks.start(self._channels.pop(coach).close(_GRACE_SECONDS))

    def _answers(self, coach: str) -> bool:
        """One that is only connecting anew, as its last connection has aged, keeps its streams."""
        state = self._channels[coach].get_state(try_to_connect=True)
        if coach in self.answering:
            return state is not grpc.ChannelConnectivity.TRANSIENT_FAILURE
        return state is grpc.ChannelConnectivity.READY
