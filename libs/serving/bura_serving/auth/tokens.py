"""Access tokens: signed, expiring JWTs that identify a caller."""

import hmac
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from joserfc import jws, jwt
from joserfc.errors import JoseError
from joserfc.jwk import OctKey

from bura.v1 import account_pb2
from bura_serving.refusals import Reason, Refused

_ALGORITHM = "HS256"
_SIGNATURES = jws.JWSRegistry(algorithms=[_ALGORITHM])
GUEST_KINDS = (account_pb2.ACCOUNT_KIND_GUEST, account_pb2.ACCOUNT_KIND_LOAD_TEST)


class Role(Enum):
    PLAYER = "player"
    SERVICE = "service"
    OPERATOR = "operator"
    MODERATOR = "moderator"
    LOAD_TESTER = "load-tester"
    """It may make load tests' accounts past the sign-up limit, and nothing else."""
    BACKEND = "backend"
    """A host's own server. It may sign in the users that it made, and nothing else."""


class Identity(NamedTuple):
    role: Role
    id: str
    name: str = ""
    kind: account_pb2.AccountKind.ValueType = account_pb2.ACCOUNT_KIND_UNSPECIFIED
    sign_in: str = ""
    """Which of the account's sign-ins or keys the token came from."""
    generation: int = 0
    """An account revokes all its tokens by incrementing it."""
    silenced_until: float = 0
    """The end of a chat time-out, in Unix time. Imposing or lifting one revokes the tokens."""

    @property
    def is_staff(self) -> bool:
        """Whether it is an account's role, as opposed to a credential made from the secret."""
        return self.role in (Role.OPERATOR, Role.MODERATOR) and bool(self.kind)

    @property
    def is_guest(self) -> bool:
        return self.role is Role.PLAYER and self.kind in GUEST_KINDS


class Tokens:
    def __init__(
        self, secret: str, other_secrets: Sequence[str] = (), now: Callable[[], float] = time.time
    ) -> None:
        """It signs with `secret`, and also accepts what the others signed."""
        self._keys = [
            hmac.digest(each.encode(), b"bura tokens", "sha256")
            for each in (secret, *other_secrets)
        ]
        self._jwks = [OctKey.import_key(key) for key in self._keys]
        self._now = now
        self._decode = lru_cache(maxsize=16_384)(self._decode_uncached)

    def issue(self, identity: Identity, seconds: float) -> str:
        claims = identity._asdict() | {"role": identity.role.value, "exp": self._now() + seconds}
        claims["sub"] = claims.pop("id")
        return jwt.encode({"alg": _ALGORITHM}, claims, self._jwks[0], registry=_SIGNATURES)

    def verify(self, token: str) -> Identity:
        return self.verify_within(token, grace_seconds=0)[0]

    def verify_within(self, token: str, grace_seconds: float) -> tuple[Identity, float | None]:
        """Also takes a token that expired less than that long ago, and then says when it did."""
        identity, expires_at = self._decode(token)
        if (now := self._now()) >= expires_at + grace_seconds:
            raise token_expired()
        return identity, expires_at if now >= expires_at else None

    def keyed_digests(self, purpose: str, text: str) -> list[bytes]:
        """Of 64 bytes, one for each secret, the signing one first. A caller cannot predict them."""
        return [
            hmac.digest(hmac.digest(key, purpose.encode(), "sha256"), text.encode(), "sha512")
            for key in self._keys
        ]

    def _decode_uncached(self, token: str) -> tuple[Identity, float]:
        for key in self._jwks:
            with suppress(JoseError, KeyError, TypeError, ValueError):
                claims = jwt.decode(token, key, registry=_SIGNATURES).claims
                details = {name: claims[name] for name in Identity._fields[2:] if name in claims}
                return Identity(Role(claims["role"]), claims["sub"], **details), claims["exp"]
        raise Refused(Reason.TOKEN_INVALID, "That access token is not one of ours. Sign in again.")


def token_expired() -> Refused:
    return Refused(Reason.TOKEN_EXPIRED, "Your access token has expired. Refresh it.")
