"""The version of the host's terms that a player last accepted."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from bura_players.accounts import rows
from bura_players.accounts.account import account_not_found
from bura_players.checks import malformed
from bura_players.storage.dialects import upsert
from bura_players.storage.schema.accounts import accepted_terms

_LONGEST_VERSION = 64


class Acceptance(NamedTuple):
    version: str
    accepted_ms: int


def accepted_by(connection: Connection, account_id: str) -> Acceptance | None:
    query = select(accepted_terms).where(accepted_terms.c.account_id == account_id)
    row = connection.execute(query).first()
    return Acceptance(row.version, row.accepted_ms) if row else None


def accept(connection: Connection, account_id: str, version: str, now: int) -> None:
    if not (0 < len(version) <= _LONGEST_VERSION and version.isprintable()):
        raise malformed(f"A version has 1 to {_LONGEST_VERSION} printable characters.")
    if not rows.find_profile(connection, account_id):
        raise account_not_found()
    earlier = accepted_by(connection, account_id)
    if not earlier or earlier.version != version:
        row = {"account_id": account_id, "version": version, "accepted_ms": now}
        upsert(connection, accepted_terms, [row])
