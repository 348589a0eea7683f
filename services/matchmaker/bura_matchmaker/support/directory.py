"""Finding accounts by id or by name, guests included."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable

from bura.v1 import admin_pb2
from bura_matchmaker.accounts.account import ACCOUNT_ID, Account, account_not_found
from bura_matchmaker.accounts.names import could_be_name
from bura_matchmaker.accounts.store import AccountStore
from bura_matchmaker.lobby.live_play import LivePlay
from bura_matchmaker.standings.store import StandingStore
from bura_serving.calls.pages import Page, bad_page_token
from bura_serving.refusals import Reason, Refused
from bura_wire.times import time_to_proto

_MAX_CANDIDATES = 8
_BATCH_SIZE = 100
_POSITION_BYTES = 4


class Directory:
    def __init__(
        self,
        accounts: AccountStore,
        standings: StandingStore,
        live_play: LivePlay,
        ensure_guests_indexed: Callable[[], Awaitable[None]],
    ) -> None:
        self._accounts = accounts
        self._standings = standings
        self._live_play = live_play
        self._ensure_guests_indexed = ensure_guests_indexed

    async def only(self, id_or_name: str) -> Account:
        found = await self._first(_MAX_CANDIDATES + 1, id_or_name, 0)
        if len(found) > 1:
            raise _ambiguous(list(found.values()))
        if not found:
            raise account_not_found()
        return found.popitem()[1]

    async def page(self, id_or_name: str, page: Page) -> admin_pb2.FindPlayersResponse:
        if len(page.after) not in (0, _POSITION_BYTES):
            raise bad_page_token()
        start = int.from_bytes(page.after) + 1 if page.after else 0
        found = await self._first(page.size + 1, id_or_name, start)
        return admin_pb2.FindPlayersResponse(
            players=[await self._details(each) for each in list(found.values())[: page.size]],
            next_page_token=page.next_token([each.to_bytes(_POSITION_BYTES) for each in found]),
        )

    async def _first(self, count: int, id_or_name: str, start: int) -> dict[int, Account]:
        found = {}
        async for position, account in self._candidates(id_or_name.strip(), start):
            found[position] = account
            if len(found) == count:
                break
        return found

    async def _candidates(self, text: str, start: int) -> AsyncIterator[tuple[int, Account]]:
        """An id is never read as a name, or a guest could be named so as to stand in for it."""
        is_id = ACCOUNT_ID.fullmatch(text.lower())
        owner = await (self._accounts.get(text.lower()) if is_id else self._accounts.named(text))
        if owner and not start:
            yield 0, owner
        if is_id or not text or not could_be_name(text):
            return
        await self._ensure_guests_indexed()
        position = max(start, 1)
        while ids := await self._accounts.guests.ids(text, position - 1, _BATCH_SIZE):
            for account_id in ids:
                if (guest := await self._accounts.get(account_id)) and guest.is_guest:
                    yield position, guest
                position += 1

    async def _details(self, account: Account) -> admin_pb2.PlayerDetails:
        expiry = self._accounts.expiry_of(account)
        return admin_pb2.PlayerDetails(
            account=account.as_message(),
            created_at=time_to_proto(account.created_at),
            used_at=time_to_proto(account.used_at),
            expires_at=time_to_proto(expiry) if expiry else None,
            banned=account.ban is not None,
            ban_reason=account.ban or "",
            standings=await self._standings.messages_of(account.id),
            live_tables=await self._live_play.tables_of(account.id),
        )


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
