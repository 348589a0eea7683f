"""The keys that versions 0.1.0 and 0.2.0 had, and that the services no longer read."""

import hashlib
import re

ACCOUNTS, HISTORIES, THROTTLES = "bura:account:*", "bura:history:*", "bura:throttle:*"
REVOCATIONS = "bura:{revocations}:list"
EXPIRY_CHECKS = "bura:{standings}:checks"
ERASED, DELETED, REMOVED = (f"bura:{{erasures}}:{at}" for at in ("erased", "deleted", "removed"))
REPORTS = "bura:{reports}:texts"
AUDIT_LOGS = ("bura:{audit}:matchmaker", "bura:{audit}:table")
UNMOVED_HISTORIES = "bura:{histories}:unmoved"
ARCHIVE_MARK, SWAPPING_MARK = "bura:{format}:archive", "bura:{format}:swapping"
MARK_PREFIX, STAGING_PREFIX = "bura:{format", "bura:staged:"

OBSOLETE = re.compile(
    r"bura:(account|name|skeleton|external|guests|history|staged):"
    r"|bura:\{(standings(-[^}]+)?|guests|revocations|histories|erasures|reports|tournaments)\}:"
    r"|bura:\{audit\}:(matchmaker|table)$"
    r"|bura:\{format\}:(archive|backup|fence|hold)$"
    r"|bura:\{pairing\}:(relations|tickets|waiting|partners|expiries)$"
    r"|bura:\{tables-\d+\}:\w+:delivered$"
)
"""What is in SQL now, or was an index of that. Tickets go too: a search makes its own again."""


def account(account_id: str) -> str:
    return f"bura:account:{{{account_id}}}"


def name_claim(sign_in_form: str) -> str:
    return f"bura:name:{{{hashlib.sha256(sign_in_form.encode()).hexdigest()[:32]}}}"


def external_claim(digest: str) -> str:
    return f"bura:external:{{{digest}}}"


def standings(variant: str, name: str) -> str:
    return f"bura:{{standings-{variant}}}:{name}"


def pairing(name: str) -> str:
    return f"bura:{{pairing}}:{name}"


def shelf(name: str) -> str:
    return f"bura:{{tournaments}}:{name}"


def of_shard(shard: int, name: str) -> str:
    return f"bura:{{tables-{shard}}}:{name}"


def result_outboxes(shard: int) -> tuple[str, str]:
    return of_shard(shard, "outbox"), of_shard(shard, "house-outbox")


def tag_of(key: str) -> str:
    """Its hash tag, which in an account's keys is the account's id."""
    return key.partition("{")[2].partition("}")[0]


def is_data(key: str) -> bool:
    """As opposed to what describes the store, or was left by a restore."""
    return not key.startswith((MARK_PREFIX, STAGING_PREFIX))
