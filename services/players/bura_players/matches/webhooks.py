"""Webhook addresses, and requests in the Standard Webhooks scheme."""

import base64
import hashlib
import hmac
import json
import re
from collections.abc import Sequence
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import NamedTuple
from urllib.parse import urlsplit

from google.protobuf.json_format import MessageToDict

from bura.v1.standings_pb2 import FinishedMatch

MAX_WEBHOOKS = 10
_MIN_KEY_BYTES, _MAX_KEY_BYTES = 24, 64
_MAX_RETRY_AFTER_SECONDS = 86_400


class Webhook(NamedTuple):
    id: str
    origin: str
    """All that may be shown: a user, a path or a query may hold a secret."""
    url: str


def parse_webhooks(text: str) -> list[Webhook]:
    """A comma separates two addresses only where a scheme follows it, as a query may hold one."""
    words = re.split(r"[\s,]*\s[\s,]*|,+(?=\w+://)", text.strip(", \t\r\n"))
    urls = list(dict.fromkeys(filter(None, words)))
    if len(urls) > MAX_WEBHOOKS:
        raise ValueError(f"it has {len(urls)} addresses, and the limit is {MAX_WEBHOOKS}")
    return [_webhook(url, number) for number, url in enumerate(urls, 1)]


def _webhook(url: str, number: int) -> Webhook:
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError
    except ValueError:
        raise ValueError(f"address {number} is not an http:// or https:// URL") from None
    origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    return Webhook(hashlib.sha256(url.encode()).hexdigest()[:12], origin, url)


def parse_keys(text: str) -> list[bytes]:
    words = [word.removeprefix("whsec_").rstrip("=") for word in text.replace(",", " ").split()]
    try:
        keys = [base64.b64decode(word + "=" * (-len(word) % 4), validate=True) for word in words]
        if not all(_MIN_KEY_BYTES <= len(key) <= _MAX_KEY_BYTES for key in keys):
            raise ValueError
    except ValueError:
        raise ValueError(
            f"it must be whsec_ and then {_MIN_KEY_BYTES} to {_MAX_KEY_BYTES} bytes in base64"
        ) from None
    return keys


def body_of(match: FinishedMatch, record_json: str) -> bytes:
    summary = MessageToDict(
        match, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )
    event = {
        "type": "match.finished",
        "timestamp": match.finished_at.ToJsonString(),
        "data": {"match": summary, "record": json.loads(record_json)},
    }
    return json.dumps(event, separators=(",", ":")).encode()


def signed_headers(table_id: str, body: bytes, now: int, keys: Sequence[bytes]) -> dict[str, str]:
    message_id = f"match_{table_id}"
    signed = f"{message_id}.{now}.".encode() + body
    signatures = (base64.b64encode(hmac.digest(key, signed, "sha256")).decode() for key in keys)
    return {
        "content-type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(now),
        "webhook-signature": " ".join(f"v1,{each}" for each in signatures),
    }


def retry_after(header: str, now: float) -> float:
    """The seconds that a Retry-After asks for, as a number or as a date. 0 if it is neither."""
    try:
        if header.isdecimal():
            seconds = float(header)
        else:
            date = parsedate_to_datetime(header)
            seconds = date.replace(tzinfo=date.tzinfo or UTC).timestamp() - now
    except (ValueError, OverflowError):
        return 0
    return min(max(0, seconds), _MAX_RETRY_AFTER_SECONDS)
