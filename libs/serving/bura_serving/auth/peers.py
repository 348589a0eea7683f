"""Authenticated gRPC channels to other services."""

import time

import grpc

from bura_serving.auth.tokens import Identity, Role, Tokens

_TOKEN_SECONDS = 600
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


def channel_to(address: str, tls: grpc.ChannelCredentials | None) -> grpc.aio.Channel:
    if tls:
        return grpc.aio.secure_channel(address, tls, _CHANNEL_OPTIONS)
    return grpc.aio.insecure_channel(address, _CHANNEL_OPTIONS)


class Peer:
    """A channel to a service, and the service token that authenticates calls on it."""

    def __init__(self, channel: grpc.aio.Channel, tokens: Tokens, own_name: str) -> None:
        self.channel = channel
        self._tokens = tokens
        self._identity = Identity(Role.SERVICE, own_name)
        self._token = ""
        self._renew_at = 0.0

    @property
    def metadata(self) -> tuple[tuple[str, str]]:
        if time.time() >= self._renew_at:
            self._token = self._tokens.issue(self._identity, _TOKEN_SECONDS)
            self._renew_at = time.time() + _TOKEN_SECONDS / 2
        return (("authorization", f"Bearer {self._token}"),)

    async def close(self) -> None:
        await self.channel.close()
