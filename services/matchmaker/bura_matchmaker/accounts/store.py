"""Accounts in Redis. A refresh token is stored only as a digest."""

import hashlib
import re
import secrets
from typing import NamedTuple

from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.refusals import Reason, Refused

_CREATE = Script(__file__, "create")
_REFRESH = Script(__file__, "refresh", when_full=True)
_REFRESH_TOKEN = re.compile(r"(?P<account>[0-9a-f]{20})\.[\w-]+", re.ASCII)


class SignedIn(NamedTuple):
    account_id: str
    name: str
    refresh_token: str


class Accounts:
    def __init__(self, redis: Redis, guest_days: float) -> None:
        self._redis = redis
        self._keep_ms = max(1, int(guest_days * 86_400_000))

    async def create_guest(self, name: str) -> SignedIn:
        account_id = secrets.token_hex(10)
        token = f"{account_id}.{secrets.token_urlsafe(24)}"
        await self._redis.run(
            _CREATE, [_key(account_id)], name, _digest(token), self._keep_ms, durable=True
        )
        return SignedIn(account_id, name, token)

    async def refresh(self, token: str) -> SignedIn:
        if match := _REFRESH_TOKEN.fullmatch(token):
            account_id = match["account"]
            name = await self._redis.run(
                _REFRESH, [_key(account_id)], _digest(token), self._keep_ms
            )
            if name is not None:
                return SignedIn(account_id, name.decode(), token)
        raise Refused(
            Reason.REFRESH_TOKEN_INVALID, "That sign-in is no longer valid. Sign in again."
        )


def _key(account_id: str) -> str:
    return f"bura:account:{{{account_id}}}"


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()[:32]
