"""One account as a backup has it and as the live database does, made into one. It does no I/O."""

from typing import Any, NamedTuple

from bura_players.backups.lineage import Lineage
from bura_players.storage.schema.restores import dropped_accounts
from bura_serving.auth.tokens import GUEST_KINDS

Row = dict[str, Any]

_SECRETS = ("password", "password_set_ms", "recovery")
_FOR_RETRIES = ("last_change", "used_recovery")
_REGISTRATION = (
    *("name", "kind", "expires_ms", "external_id", "external_digest", "object_digest"),
    *("sign_in_name", "skeleton", "guest_name"),
)


class Version(NamedTuple):
    row: Row
    """Of `accounts`, or of `dropped_accounts`."""
    sign_ins: dict[str, Row]

    @property
    def is_dropped(self) -> bool:
        return "name" not in self.row

    @property
    def is_guest(self) -> bool:
        return self.row.get("kind") in GUEST_KINDS

    @property
    def recency(self) -> tuple[int, int]:
        return self.row["password_set_ms"], self.row["generation"]


def has_registered(live: Version, saved: Version | None) -> bool:
    return bool(saved and saved.is_guest and not live.is_guest and not live.is_dropped)


def merged(live: Version, saved: Version | None, lineage: Lineage, may_register: bool) -> Version:
    """`saved` may be the result of an earlier call. `may_register` says that its name is free."""
    # A database that its host has rolled back only seems to know the backup.
    if saved and (not lineage.knows_backup or (not saved.is_dropped and _is_ahead(saved, live))):
        latest = _reconciled(live, saved, lineage)
    else:
        latest = live
    if not saved or saved.is_dropped:
        return _dropped(latest, at_least=live.row["generation"] + (not live.is_dropped))
    row = saved.row | {name: latest.row[name] for name in (*_SECRETS, "ban", "generation")}
    row["used_ms"] = max(live.row["used_ms"], saved.row["used_ms"])
    if live.is_dropped and row["ban"] == "":
        row["ban"] = saved.row["ban"] or ""
    if latest.row["password"] != saved.row["password"]:
        row |= {name: latest.row.get(name, "") for name in _FOR_RETRIES}
    if may_register:
        row |= {name: live.row[name] for name in _REGISTRATION}
    elif saved.is_guest:
        row |= dict.fromkeys(("password", "recovery", *_FOR_RETRIES), "")
        row["expires_ms"] = max(saved.row["expires_ms"], live.row["expires_ms"] or 0)
    labels = {name: each["key_label"] for name, each in saved.sign_ins.items()}
    sign_ins = {
        name: each | {"key_label": labels.get(name) or each["key_label"]}
        for name, each in latest.sign_ins.items()
    }
    return Version(row, sign_ins)


def _is_ahead(one: Version, other: Version) -> bool:
    return one.recency > other.recency


def _reconciled(live: Version, saved: Version, lineage: Lineage) -> Version:
    """Each may have missed something that the other took away, so in doubt it stays away."""
    row = (saved if _is_ahead(saved, live) else live).row | {
        "generation": max(live.row["generation"], saved.row["generation"]),
        "ban": saved.row["ban"] if live.row["ban"] is None else live.row["ban"],
    }
    has_one_password = live.row["password"] == saved.row["password"]
    if has_one_password and live.row["recovery"] != saved.row["recovery"]:
        row["recovery"] = ""  # Nothing tells which was made last.
    sign_ins = {
        name: each
        for name, each in live.sign_ins.items()
        if name in saved.sign_ins
        or (each["made_ms"] > lineage.made_ms and row["password"] == live.row["password"])
    }
    if not _is_ahead(live, saved):  # Those that the live database never had, and so never ended.
        sign_ins |= {
            name: each
            for name, each in saved.sign_ins.items()
            if lineage.shared_until_ms < each["made_ms"] <= lineage.made_ms
        }
    return Version(row, sign_ins)


def _dropped(latest: Version, at_least: int) -> Version:
    """Without any words. Its tokens end, since its generation goes up."""
    row = {name: latest.row[name] for name in dropped_accounts.c.keys()}  # noqa: SIM118
    row |= {"generation": max(row["generation"], at_least), "ban": row["ban"] and ""}
    sign_ins = {
        name: each | {"key_label": each["key_label"] and ""}
        for name, each in latest.sign_ins.items()
    }
    return Version(row, sign_ins)
