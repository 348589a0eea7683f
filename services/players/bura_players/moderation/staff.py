"""Staff roles, and the authenticator codes (RFC 6238) that using one takes."""

import hmac
import secrets
import time
from collections.abc import Iterable
from typing import TypeAlias

from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from sqlalchemy import Connection, select

from bura.v1 import notice_pb2
from bura.v1.account_pb2 import ACCOUNT_KIND_REGISTERED
from bura.v1.moderation_pb2 import StaffMember
from bura_players.accounts import rows as accounts
from bura_players.accounts.account import Account
from bura_players.storage.dialects import upsert
from bura_players.storage.schema.moderation import staff
from bura_players.times import now_ms, timestamp
from bura_serving.refusals import Reason, Refused

StaffRole: TypeAlias = notice_pb2.StaffRole.ValueType

_STEP_SECONDS, _DIGITS, _KEY_BYTES = 30, 6, 20


def roles_of(connection: Connection, account_ids: Iterable[str]) -> dict[str, StaffRole]:
    """Of those that have one."""
    query = select(staff).where(staff.c.account_id.in_(list(account_ids)), staff.c.role > 0)
    return {row.account_id: row.role for row in connection.execute(query)}


def role_of(connection: Connection, account_id: str) -> StaffRole:
    return roles_of(connection, [account_id]).get(account_id, notice_pb2.STAFF_ROLE_UNSPECIFIED)


def listed(connection: Connection) -> list[StaffMember]:
    rows = connection.execute(select(staff).where(staff.c.role > 0)).all()
    profiles = accounts.profiles(connection, [row.account_id for row in rows])
    return [
        StaffMember(account=each.as_message(), role=row.role, granted_at=timestamp(row.granted_ms))
        for row in sorted(rows, key=lambda row: row.granted_ms)
        if (each := profiles.get(row.account_id))
    ]


def set_role(connection: Connection, account: Account, role: StaffRole, new_key: bool) -> str:
    """Returns the address of a new key, if there is one. Whoever grants the role hands that over,
    so that a stolen password alone cannot enrol an authenticator."""
    if role and account.kind != ACCOUNT_KIND_REGISTERED:
        raise Refused(Reason.WRONG_KIND_OF_ACCOUNT, "Only a registered person can be staff.")
    before = connection.execute(select(staff).where(staff.c.account_id == account.id)).first()
    row = {"account_id": account.id, "role": role, "granted_ms": now_ms()}
    if role and before and before.role and not new_key:
        upsert(connection, staff, [before._asdict() | row])
        return ""
    key = secrets.token_bytes(_KEY_BYTES) if role else b""
    upsert(connection, staff, [row | {"totp_key": key, "used_step": 0}])
    return _totp(key).get_provisioning_uri(account.name, "Bura") if role else ""


def use_code(connection: Connection, account_id: str, code: str) -> StaffRole:
    """It allows for a clock that is one step out."""
    own = staff.c.account_id == account_id
    row = connection.execute(select(staff).where(own, staff.c.role > 0)).first()
    if not row:
        raise Refused(Reason.NOT_STAFF, "This account is not one of the staff.")
    now, typed = int(time.time() // _STEP_SECONDS), "".join(code.split()).encode()
    for step in range(max(now - 1, row.used_step + 1), now + 2):
        if hmac.compare_digest(_totp(row.totp_key).generate(step * _STEP_SECONDS), typed):
            connection.execute(staff.update().where(own).values(used_step=step))
            return StaffRole(row.role)
    raise Refused(Reason.WRONG_CODE, "That code is wrong, or has been used. Try the next one.")


def _totp(key: bytes) -> TOTP:
    return TOTP(key, _DIGITS, SHA1(), _STEP_SECONDS)
