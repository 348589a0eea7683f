"""An account, as it is stored. A refresh token is kept only as a digest."""

import hashlib
import hmac
import json
import re
import secrets
from typing import NamedTuple

from pydantic import BaseModel

from bura.v1 import account_pb2 as api
from bura_serving.auth.revocations import NEVER, banned
from bura_serving.auth.tokens import GUEST_KINDS
from bura_serving.refusals import Reason, Refused

ACCOUNT_ID = re.compile("[0-9a-f]{20}")
MAX_SIGN_INS, MAX_KEYS = 32, 16
RETRY_SECONDS = 600
"""How long the call that set a password may be repeated. The Python client gives up after 300."""


class RefreshToken(NamedTuple):
    account_id: str
    sign_in: str
    secret: str

    @classmethod
    def new(cls, account_id: str) -> "RefreshToken":
        return cls(account_id, secrets.token_hex(4), secrets.token_urlsafe(24))

    @classmethod
    def parse(cls, text: str) -> "RefreshToken":
        parts = text.strip().split(".")
        if len(parts) != len(cls._fields):
            raise sign_in_invalid()
        return cls(*parts)

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.secret.encode()).hexdigest()[:32]

    def __str__(self) -> str:
        return ".".join(self)


class SignIn(BaseModel):
    digest: str
    made_at: float
    used_at: float
    key_label: str | None = None
    """Set for a bot's key, which never expires."""


class ExternalId(BaseModel):
    """Who a player is to an OpenID Connect provider, or to a backend."""

    issuer: str
    subject: str
    object_id: str = ""
    """The same for all of the provider's clients, where the subject is not."""

    @property
    def for_all_clients(self) -> "ExternalId | None":
        """Under an issuer of its own, so that no subject can pass for it."""
        if not self.object_id:
            return None
        return ExternalId(issuer=f"object:{self.issuer}", subject=self.object_id)

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps([self.issuer, self.subject]).encode()).hexdigest()[:40]


class Account(BaseModel):
    id: str
    name: str
    kind: int
    created_at: float
    password: str = ""
    """Its hash. A guest has none, nor an account that signs in by a provider or a backend."""
    ban: str | None = None
    generation: int = 0
    sign_ins: dict[str, SignIn] = {}
    external_id: ExternalId | None = None
    recovery: str = ""
    """The digest of its recovery code."""
    used_recovery: str = ""
    """That of the code that set the present password, by which a retry is known."""
    last_change: str = ""
    """A hash of the password before and the present one together, by which a retry is known."""
    password_set_at: float = 0
    """A retry does not move it."""
    guest_sign_in: str = ""
    """The sign-in that it was made with, if it was made as a guest."""
    banned_until: float = NEVER
    silenced_until: float = 0
    """These two are read from its sanctions, and are not saved with it."""
    accepted_terms: str = ""
    """Nor is this: see `terms`."""

    @property
    def is_guest(self) -> bool:
        return self.kind in GUEST_KINDS

    @property
    def has_password(self) -> bool:
        return bool(self.password)

    @property
    def used_at(self) -> float:
        return max([self.created_at, *(each.used_at for each in self.sign_ins.values())])

    @property
    def keys(self) -> dict[str, SignIn]:
        return {name: each for name, each in self.sign_ins.items() if each.key_label is not None}

    @property
    def former_guest_sign_in(self) -> str | None:
        """The one that a registered account was made with. Its token may have gone in clear."""
        is_left = not self.is_guest and self.guest_sign_in in self.sign_ins
        return self.guest_sign_in if is_left else None

    def allows_retry(self, now: float) -> bool:
        return now < self.password_set_at + RETRY_SECONDS

    def as_message(self) -> api.Account:
        return api.Account(id=self.id, name=self.name, kind=api.AccountKind.ValueType(self.kind))

    def add_sign_in(self, token: RefreshToken, now: float, key_label: str | None = None) -> None:
        if key_label is not None and len(self.keys) >= MAX_KEYS:
            raise Refused(
                Reason.TOO_MANY_KEYS, f"A bot has at most {MAX_KEYS} keys. Revoke one.", 60
            )
        by_use = sorted(
            self.sign_ins.keys() - self.keys.keys(), key=lambda n: self.sign_ins[n].used_at
        )
        for name in by_use[: 1 - MAX_SIGN_INS]:
            del self.sign_ins[name]
        self.sign_ins[token.sign_in] = SignIn(
            digest=token.digest, made_at=now, used_at=now, key_label=key_label
        )

    def sign_in_of(self, token: RefreshToken, now: float, idle_seconds: float) -> SignIn:
        found = self.sign_ins.get(token.sign_in)
        if not found or not hmac.compare_digest(found.digest, token.digest):
            raise sign_in_invalid()
        if found.key_label is None and found.used_at < now - idle_seconds:
            raise sign_in_invalid()
        if token.sign_in == self.former_guest_sign_in and not self.allows_retry(now):
            raise sign_in_invalid()
        return found

    def set_password(
        self, hashed: str, now: float, kept_sign_in: str = "", change: str = ""
    ) -> None:
        if hashed != self.password:
            self.password_set_at = now
        self.password, self.used_recovery, self.last_change = hashed, "", change
        self.end_sign_ins(but=kept_sign_in)

    def check_not_banned(self) -> None:
        if self.ban is not None:
            raise banned(self.ban, self.banned_until)

    def end_guest_sign_in(self) -> None:
        if name := self.former_guest_sign_in:
            del self.sign_ins[name]

    def end_sign_ins(self, but: str = "") -> None:
        self.sign_ins = {
            name: each for name, each in self.sign_ins.items() if name == but
        } | self.keys


def sign_in_invalid() -> Refused:
    return Refused(Reason.REFRESH_TOKEN_INVALID, "That sign-in is no longer valid. Sign in again.")


def account_not_found() -> Refused:
    return Refused(Reason.ACCOUNT_NOT_FOUND, "There is no such account.")


def checked_id(text: str) -> str:
    if not ACCOUNT_ID.fullmatch(text):
        raise Refused(Reason.MALFORMED_REQUEST, "An account's id is 20 hexadecimal digits.")
    return text
