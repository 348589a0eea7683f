"""Authenticated gRPC channels to other services."""

import time

import grpc

from bura_serving.auth.tokens import Identity, Role, Tokens

_TOKEN_SECONDS = 600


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
