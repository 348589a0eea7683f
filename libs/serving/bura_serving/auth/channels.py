"""Channels to other services, which find them again soon after their addresses change."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from ipaddress import ip_address
from typing import Any, cast

import grpc

from bura_serving.errors import CannotStart
from bura_serving.runtime.tasks import Tasks

IP_SCHEMES = ("ipv4:", "ipv6:")
RENEW_SECONDS = 1
_CONNECT_SECONDS = 2
_GRACE_SECONDS = 60
_WORKING = (grpc.ChannelConnectivity.READY, grpc.ChannelConnectivity.IDLE)
_CHANNEL_OPTIONS = (
    # Kubernetes balances connections, not calls, so spread calls over every address of the name.
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.dns_min_time_between_resolutions_ms", 1000),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    ("grpc.keepalive_time_ms", 5000),
    ("grpc.http2.ping_timeout_ms", 3000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.enable_http_proxy", 0),
)


def channel_to(
    address: str, tls: grpc.ChannelCredentials | None, authority: str = ""
) -> grpc.aio.Channel:
    """`authority` is the name that an address was found under, for its certificate."""
    target = grpc_target(address)
    options = [*_CHANNEL_OPTIONS, *[("grpc.default_authority", authority)] * bool(authority)]
    if tls:
        connect = partial(grpc.aio.secure_channel, target, tls, options)
    else:
        connect = partial(grpc.aio.insecure_channel, target, options)
    if target.startswith(IP_SCHEMES):
        return connect()
    return cast(grpc.aio.Channel, _RenewingChannel(connect))


def grpc_target(address: str) -> str:
    """gRPC takes a list of addresses only under a scheme that names their family."""
    listed = address.replace(",", " ").split()
    if len(listed) < 2 or address.startswith(IP_SCHEMES):
        return address.strip()
    listed = [re.sub("^localhost:", "127.0.0.1:", each, flags=re.I) for each in listed]
    with suppress(ValueError):
        (version,) = {ip_address(each.rpartition(":")[0].strip("[]")).version for each in listed}
        return f"ipv{version}:{','.join(listed)}"
    raise CannotStart(
        f"Cannot use {address!r} as a service's address. Give one name, which may have several "
        "addresses, or IP addresses of one family with their ports: 10.0.0.1:50053,10.0.0.2:50053."
    )


class _RenewingChannel:
    """As much of a channel as stubs use. It gives way to a new one that connects while it cannot.

    After a failed look-up gRPC's resolver waits ever longer, up to two minutes, and no option caps
    that. A new channel looks the name up at once.
    """

    def __init__(self, connect: Callable[[], grpc.aio.Channel]) -> None:
        self._connect = connect
        self._channel = connect()
        self._tasks = Tasks()
        self._tasks.keep_running(self._keep_renewing)
        for kind in ("unary_unary", "unary_stream", "stream_unary", "stream_stream"):
            setattr(self, kind, partial(self._method, kind))

    async def close(self) -> None:
        await self._tasks.stop()
        await self._channel.close()

    def _method(self, kind: str, *naming: Any, **coding: Any) -> Callable[..., Any]:
        def call(*request: Any, **options: Any) -> Any:
            return getattr(self._channel, kind)(*naming, **coding)(*request, **options)

        return call

    async def _keep_renewing(self) -> None:
        while True:
            await asyncio.sleep(RENEW_SECONDS)
            if self._channel.get_state() not in _WORKING:
                await self._try_another()

    async def _try_another(self) -> None:
        spare = self._connect()
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(spare.channel_ready(), _CONNECT_SECONDS)
                if self._channel.get_state() not in _WORKING:
                    self._tasks.start(self._channel.close(_GRACE_SECONDS))
                    self._channel = spare
        finally:
            if spare is not self._channel:
                await spare.close()
