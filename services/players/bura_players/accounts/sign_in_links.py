"""Links that sign a player in once. Only a digest of each one's code is kept."""

import hashlib
import re
import secrets
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote

from sqlalchemy import Connection, select

from bura_players.accounts import rows
from bura_players.accounts.account import Account
from bura_players.checks import malformed
from bura_players.storage.schema.accounts import sign_in_links
from bura_serving.refusals import Reason, Refused

SECONDS = 120
MOST_FOR_AN_ACCOUNT = 8

_PAGE = re.compile(r"[A-Za-z0-9/_-]{0,200}")


class Link(NamedTuple):
    account: Account
    code: str
    page: str

    @property
    def fragment(self) -> str:
        """A browser sends no fragment, so the code reaches no proxy's log."""
        return f"#/enter/{self.code}/{quote(self.page, safe='')}"


def add(connection: Connection, account: Account, page: str, now: int) -> Link:
    if not _PAGE.fullmatch(page):
        raise malformed(
            'A page is what follows "#/" in its address: up to 200 letters, digits and / _ -.'
        )
    own = select(sign_in_links.c.digest).where(sign_in_links.c.account_id == account.id)
    oldest = own.order_by(sign_in_links.c.expires_ms.desc()).offset(MOST_FOR_AN_ACCOUNT - 1)
    connection.execute(sign_in_links.delete().where(sign_in_links.c.digest.in_(oldest)))
    code = secrets.token_urlsafe(24)
    row = {"digest": _digest(code), "account_id": account.id, "generation": account.generation}
    connection.execute(sign_in_links.insert(), row | {"expires_ms": now + SECONDS * 1000})
    return Link(account, code, page)


def account_of(connection: Connection, code: str, now: int) -> Account:
    query = select(sign_in_links).where(
        sign_in_links.c.digest == _digest(code), sign_in_links.c.expires_ms > now
    )
    link = connection.execute(query).first()
    account = rows.get(connection, link.account_id) if link else None
    if not (link and account and account.generation == link.generation):
        raise Refused(Reason.SIGN_IN_LINK_INVALID, "That link has been used, or has expired.")
    return account


def use_up(connection: Connection, code: str, now: int) -> Account:
    account = account_of(connection, code, now)
    connection.execute(sign_in_links.delete().where(sign_in_links.c.digest == _digest(code)))
    return account


def expiries_of(connection: Connection, account_id: str) -> Sequence[int]:
    query = select(sign_in_links.c.expires_ms).where(sign_in_links.c.account_id == account_id)
    return connection.scalars(query.order_by(sign_in_links.c.expires_ms)).all()


def _digest(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()[:32]
