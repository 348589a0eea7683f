"""Where a well-known provider departs from OpenID Connect. Each is known by its issuer's host."""

from typing import NamedTuple
from urllib.parse import urlsplit


class Quirks(NamedTuple):
    scope: str = "openid"
    object_id_claim: str = ""
    """Names a person to all clients, where `sub` differs by client."""
    other_issuer: str = ""
    """How else its ID tokens may write `iss`."""
    token_endpoint: str = ""
    """For a discovery document that has none."""


# `oid` comes only with `profile`. It is unique within a tenant, and each tenant is its own issuer.
_MICROSOFT = Quirks(scope="openid profile", object_id_claim="oid")
_BY_HOST = {
    "accounts.google.com": Quirks(other_issuer="accounts.google.com"),
    "www.facebook.com": Quirks(token_endpoint="https://graph.facebook.com/oauth/access_token"),
    "login.microsoftonline.com": _MICROSOFT,
    "login.microsoftonline.us": _MICROSOFT,
    "login.partner.microsoftonline.cn": _MICROSOFT,
    "sts.windows.net": _MICROSOFT,
}


def quirks_of(issuer: str) -> Quirks:
    host = urlsplit(issuer).hostname or ""
    return _MICROSOFT if host.endswith(".ciamlogin.com") else _BY_HOST.get(host, Quirks())
