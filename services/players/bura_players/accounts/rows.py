"""Accounts as rows of SQL. An expired guest is never found, though its row may still be there."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, Select, bindparam, exists, func, or_, select, tuple_

from bura.v1 import account_pb2 as api
from bura.v1 import notice_pb2
from bura_players.accounts.account import ACCOUNT_ID, Account, ExternalId, SignIn
from bura_players.accounts.names import could_be_name
from bura_players.storage.dialects import upsert
from bura_players.storage.schema.accounts import accepted_terms, accounts, sign_ins
from bura_players.storage.schema.moderation import sanctions
from bura_players.times import now_ms
from bura_serving.auth.revocations import NEVER
from bura_serving.language.lookalikes import sign_in_form, skeleton_of

IS_ALIVE = or_(accounts.c.expires_ms.is_(None), accounts.c.expires_ms > bindparam("now"))
"""It takes the parameter `now`."""

_SAME_IN_BOTH = (
    *("id", "name", "kind", "ban", "generation", "password", "last_change"),
    *("recovery", "used_recovery", "guest_sign_in"),
)
_PROFILES = select(
    accounts.c.id, accounts.c.name, accounts.c.kind, accounts.c.ban, accounts.c.created_ms
).where(IS_ALIVE)
_PROFILES_BY_ID = _PROFILES.where(accounts.c.id.in_(bindparam("ids", expanding=True)))
_PROFILE_BY_NAME = _PROFILES.where(accounts.c.sign_in_name == bindparam("name"))
_RENAMED = select(accounts.c.id, accounts.c.name).where(
    accounts.c.id.in_(
        select(sanctions.c.account_id).where(
            sanctions.c.account_id.in_(bindparam("ids", expanding=True)),
            sanctions.c.kind == notice_pb2.SANCTION_KIND_RENAME,
        )
    )
)
_UPDATE = accounts.update().where(accounts.c.id == bindparam("account_id"))
_END_SIGN_INS = sign_ins.delete().where(
    sign_ins.c.account_id == bindparam("account_id"),
    sign_ins.c.id.in_(bindparam("ids", expanding=True)),
)


class Profile(NamedTuple):
    """What others may know of an account, and its ban."""

    id: str
    name: str
    kind: api.AccountKind.ValueType
    ban: str | None
    created_ms: int

    def as_message(self) -> api.Account:
        return api.Account(id=self.id, name=self.name, kind=self.kind)


def profiles(connection: Connection, account_ids: Iterable[str]) -> dict[str, Profile]:
    if not (ids := list(filter(ACCOUNT_ID.fullmatch, account_ids))):
        return {}
    found = connection.execute(_PROFILES_BY_ID, {"ids": ids, "now": now_ms()})
    return {row.id: Profile(*row) for row in found}


def find_profile(connection: Connection, account_id: str, name: str = "") -> Profile | None:
    """By its id, or else by a registered name."""
    if profile := profiles(connection, [account_id]).get(account_id):
        return profile
    if not (name and could_be_name(name)):
        return None
    row = connection.execute(_PROFILE_BY_NAME, {"name": sign_in_form(name), "now": 0}).first()
    return Profile(*row) if row else None


def get(connection: Connection, account_id: str) -> Account | None:
    return _find(connection, "id", account_id) if ACCOUNT_ID.fullmatch(account_id) else None


def named(connection: Connection, name: str) -> Account | None:
    return _find(connection, "sign_in_name", sign_in_form(name)) if could_be_name(name) else None


def holder_of(connection: Connection, external_id: ExternalId) -> Account | None:
    """The subject comes first, so that an account which has no object id yet, or a person's second
    account, is still reached by the client that made it."""
    return _find(connection, "external_digest", external_id.digest) or holder_by_object_id(
        connection, external_id
    )


def holder_by_object_id(connection: Connection, external_id: ExternalId) -> Account | None:
    shared = external_id.for_all_clients
    return _find(connection, "object_digest", shared.digest) if shared else None


def is_name_taken(connection: Connection, name: str) -> bool:
    alike = or_(
        accounts.c.sign_in_name == sign_in_form(name), accounts.c.skeleton == skeleton_of(name)
    )
    stems = {name[:end] for end in range(len(name.rstrip("0123456789")), len(name) + 1)}
    retired = sanctions.c.former_name.in_(list(map(name_digest, stems)))
    return bool(connection.scalar(select(or_(exists().where(alike), exists().where(retired)))))


def name_digest(name: str) -> str:
    """Of one that a rename took away. Nobody can take it again, even with digits after it."""
    return hashlib.sha256(sign_in_form(name).encode()).hexdigest()[:32]


def signing_in_as(connection: Connection, name: str) -> Account | None:
    """A player who was renamed while signed out knows only the old name."""
    if (found := named(connection, name)) or not could_be_name(name):
        return found
    former = select(sanctions.c.account_id).where(sanctions.c.former_name == name_digest(name))
    renamed = (get(connection, each) for each in connection.scalars(former.limit(100)).all())
    return next((each for each in renamed if each and each.has_password), None)


def renamed_among(connection: Connection, account_ids: Iterable[str]) -> dict[str, str]:
    """The names now of those that staff have renamed."""
    ids = list(account_ids)
    return {row.id: row.name for row in connection.execute(_RENAMED, {"ids": ids})} if ids else {}


def guests_named(
    connection: Connection, name: str, before: tuple[int, str] | None, count: int
) -> list[Account]:
    """The last used first, from just after a time of use and an id."""
    key = accounts.c.used_ms, accounts.c.id
    query = select(accounts.c.id).where(accounts.c.guest_name == sign_in_form(name), IS_ALIVE)
    if before:
        query = query.where(tuple_(*key) < before)
    query = query.order_by(*(each.desc() for each in key)).limit(count)
    ids = connection.scalars(query, {"now": now_ms()}).all()
    return list(filter(None, (get(connection, each) for each in ids)))


def expired(connection: Connection, count: int) -> Sequence[str]:
    query = select(accounts.c.id).where(accounts.c.expires_ms <= now_ms())
    return connection.scalars(query.order_by(accounts.c.expires_ms).limit(count)).all()


def save(
    connection: Connection, before: Account | None, account: Account, expires_at: float | None
) -> None:
    values = account_row(account, expires_at)
    if before:
        values["account_id"] = values.pop("id")
        connection.execute(_UPDATE, values)
    else:
        connection.execute(accounts.insert(), values)
    earlier = before.sign_ins if before else {}
    if ended := list(earlier.keys() - account.sign_ins.keys()):
        connection.execute(_END_SIGN_INS, {"account_id": account.id, "ids": ended})
    changed = [
        row
        for row in sign_in_rows(account)
        if earlier.get(row["id"]) != account.sign_ins[row["id"]]
    ]
    upsert(connection, sign_ins, changed)


def delete(connection: Connection, account_id: str) -> None:
    connection.execute(accounts.delete().where(accounts.c.id == account_id))
    connection.execute(sign_ins.delete().where(sign_ins.c.account_id == account_id))


def account_row(account: Account, expires_at: float | None) -> dict[str, Any]:
    external_id, form = account.external_id, sign_in_form(account.name)
    shared = external_id and external_id.for_all_clients
    return {name: getattr(account, name) for name in _SAME_IN_BOTH} | {
        "created_ms": to_ms(account.created_at),
        "used_ms": to_ms(account.used_at),
        "expires_ms": to_ms(expires_at) if expires_at else None,
        "password_set_ms": to_ms(account.password_set_at),
        "external_id": external_id and external_id.model_dump_json(exclude_defaults=True),
        "external_digest": external_id and external_id.digest,
        "object_digest": shared and shared.digest,
        "sign_in_name": None if account.is_guest else form,
        "skeleton": None if account.is_guest else skeleton_of(account.name),
        "guest_name": form if account.kind == api.ACCOUNT_KIND_GUEST else None,
    }


def sign_in_rows(account: Account) -> list[dict[str, Any]]:
    return [
        {
            "account_id": account.id,
            "id": name,
            "digest": each.digest,
            "made_ms": to_ms(each.made_at),
            "used_ms": to_ms(each.used_at),
            "key_label": each.key_label,
        }
        for name, each in account.sign_ins.items()
    ]


def to_ms(seconds: float) -> int:
    return round(seconds * 1000)


def _find(connection: Connection, column: str, value: str) -> Account | None:
    found = connection.execute(_with_sign_ins(column), {"value": value, "now": now_ms()}).all()
    if not found:
        return None
    row = found[0]
    own = sorted(
        (each for each in found if each.sign_in_id and each.id == row.id),
        key=lambda each: each.sign_in_made_ms,
    )
    return Account(
        **{name: getattr(row, name) for name in _SAME_IN_BOTH},
        created_at=row.created_ms / 1000,
        password_set_at=row.password_set_ms / 1000,
        banned_until=row.banned_until_ms / 1000 if row.banned_until_ms else NEVER,
        silenced_until=(row.silenced_until_ms or 0) / 1000,
        accepted_terms=row.accepted_terms or "",
        external_id=row.external_id and ExternalId.model_validate_json(row.external_id),
        sign_ins={each.sign_in_id: _sign_in(each) for each in own},
    )


def _sign_in(row: Row[Any]) -> SignIn:
    return SignIn(
        digest=row.sign_in_digest,
        made_at=row.sign_in_made_ms / 1000,
        used_at=row.sign_in_used_ms / 1000,
        key_label=row.sign_in_key_label,
    )


@cache
def _with_sign_ins(column: str) -> Select[Any]:
    def end_of(kind: int) -> Select[Any]:
        own = sanctions.c.account_id == accounts.c.id, sanctions.c.kind == kind
        return select(func.max(sanctions.c.until_ms)).where(*own)

    return (
        select(accounts, *(each.label(f"sign_in_{each.name}") for each in sign_ins.c))
        .add_columns(end_of(notice_pb2.SANCTION_KIND_BAN).label("banned_until_ms"))
        .add_columns(end_of(notice_pb2.SANCTION_KIND_CHAT_TIMEOUT).label("silenced_until_ms"))
        .add_columns(accepted_terms.c.version.label("accepted_terms"))
        .outerjoin(accepted_terms, accepted_terms.c.account_id == accounts.c.id)
        .outerjoin(sign_ins, sign_ins.c.account_id == accounts.c.id)
        .where(accounts.c[column] == bindparam("value"), IS_ALIVE)
    )
