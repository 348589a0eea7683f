"""Finding accounts by id or by name, guests included."""

import time

from sqlalchemy import Connection

from bura.v1 import admin_pb2
from bura_players.accounts import rows
from bura_players.accounts.account import ACCOUNT_ID, Account, account_not_found
from bura_players.accounts.names import could_be_name
from bura_players.accounts.rows import to_ms
from bura_players.accounts.store import AccountStore
from bura_players.live_play import LivePlay
from bura_players.ratings import leaderboards
from bura_players.times import timestamp
from bura_serving.calls.pages import Page, bad_page_token
from bura_serving.refusals import Reason, Refused

_MAX_CANDIDATES = 8
_TIME_BYTES = 6
_BEFORE_ALL_GUESTS = b"\xff" * _TIME_BYTES + b"0"


class AccountSearch:
    def __init__(self, accounts: AccountStore, live_play: LivePlay) -> None:
        self._accounts = accounts
        self._read = accounts.database.read
        self._live_play = live_play

    async def only(self, id_or_name: str) -> Account:
        found = await self._read(_candidates, id_or_name.strip(), b"", _MAX_CANDIDATES + 1)
        if len(found) > 1:
            raise _ambiguous(found)
        if not found:
            raise account_not_found()
        return found[0]

    async def page(self, id_or_name: str, page: Page) -> admin_pb2.FindPlayersResponse:
        if page.after and not page.after[_TIME_BYTES:].isalnum():
            raise bad_page_token()
        found = await self._read(_candidates, id_or_name.strip(), page.after, page.size + 1)
        return admin_pb2.FindPlayersResponse(
            players=[await self.details(each) for each in found[: page.size]],
            next_page_token=page.next_token(list(map(_cursor_after, found))),
        )

    async def details(self, account: Account) -> admin_pb2.PlayerDetails:
        expiry = self._accounts.expiry_of(account)
        return admin_pb2.PlayerDetails(
            account=account.as_message(),
            created_at=timestamp(to_ms(account.created_at)),
            used_at=timestamp(to_ms(account.used_at)),
            expires_at=timestamp(to_ms(expiry)) if expiry else None,
            banned=account.ban is not None,
            ban_reason=account.ban or "",
            standings=(await self._read(leaderboards.standings_of, [account.id]))[account.id],
            live_tables=await self._live_play.tables_of(account.id),
        )


def _candidates(connection: Connection, text: str, cursor: bytes, count: int) -> list[Account]:
    """The name's owner, and then guests. An id is never read as a name, or a guest could be named
    so as to stand in for it."""
    is_id = ACCOUNT_ID.fullmatch(text.lower())
    owner = rows.get(connection, text.lower()) if is_id else rows.named(connection, text)
    found = [owner] if owner and not cursor else []
    if is_id or not text or not could_be_name(text):
        return found
    before = int.from_bytes(cursor[:_TIME_BYTES]), cursor[_TIME_BYTES:].decode()
    return found + rows.guests_named(
        connection, text, before if cursor else None, count - len(found)
    )


def _cursor_after(account: Account) -> bytes:
    if not account.is_guest:
        return _BEFORE_ALL_GUESTS
    return to_ms(account.used_at).to_bytes(_TIME_BYTES) + account.id.encode()


def _ambiguous(accounts: list[Account]) -> Refused:
    """Their names are left out: they look alike, and a status has little room."""
    candidates = [
        f"{each.id} ({'guest' if each.is_guest else 'registered'}, "
        f"last used {time.strftime('%Y-%m-%d %H:%M', time.gmtime(each.used_at))} UTC)"
        for each in accounts[:_MAX_CANDIDATES]
    ]
    more = ", and more that bura admin player lists" * (len(accounts) > _MAX_CANDIDATES)
    sentence = "Several accounts have that name, so nothing was done. Give one of their ids: "
    return Refused(Reason.AMBIGUOUS_NAME, f"{sentence}{', '.join(candidates)}{more}.")
