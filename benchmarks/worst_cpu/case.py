"""One request to measure."""

import secrets
from typing import Any, NamedTuple

PAGE = {"page_size": 100}


class Case(NamedTuple):
    method: str
    token: str
    request: dict[str, Any]
    refusal: str = ""
    """Why it must be refused, for a request that only costly work shows to be wrong."""


def by(client: Any, method: str, /, **request: Any) -> Case:
    return Case(method, client.credentials.access_token, request)


def long_name() -> str:
    return "ნ" * 24 + secrets.token_hex(8)
