"""Signed, expiring tokens: who is calling."""

import hmac
import time
from collections.abc import Callable
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

import jwt

from bura_serving.refusals import Reason, Refused

_ALGORITHM = "HS256"


class Role(Enum):
    PLAYER = "player"
    SERVICE = "service"


class Identity(NamedTuple):
    role: Role
    id: str
    name: str = ""


class Tokens:
    def __init__(self, secret: str, now: Callable[[], float] = time.time) -> None:
        self._key = hmac.digest(secret.encode(), b"bura tokens", "sha256")
        self._now = now
        self._decode = lru_cache(maxsize=4096)(self._decode_afresh)

    def issue(self, identity: Identity, seconds: int) -> str:
        claims = {
            "role": identity.role.value,
            "sub": identity.id,
            "name": identity.name,
            "exp": self._now() + seconds,
        }
        return jwt.encode(claims, self._key, _ALGORITHM)

    def verify(self, token: str) -> Identity:
        identity, expires_at = self._decode(token)
        if self._now() >= expires_at:
            raise Refused(Reason.TOKEN_EXPIRED, "Your access token has expired. Refresh it.")
        return identity

    def _decode_afresh(self, token: str) -> tuple[Identity, float]:
        try:
            claims = jwt.decode(token, self._key, [_ALGORITHM], options={"verify_exp": False})
            return Identity(Role(claims["role"]), claims["sub"], claims["name"]), claims["exp"]
        except (jwt.InvalidTokenError, KeyError, ValueError):
            raise Refused(
                Reason.TOKEN_INVALID, "That access token is not one of ours. Sign in again."
            ) from None
