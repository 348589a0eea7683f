"""An account that is banned or gone gives up its ticket, its invitations, entries and seats.
One that has been renamed goes by its new name in the invitations that are open."""

import time

from bura.v1 import game_pb2
from bura_matchmaker.bookings.wiring import BookingsFeature
from bura_matchmaker.context import Context
from bura_matchmaker.feed.follower import EVERYONE
from bura_matchmaker.invitations.invitations import Invitations
from bura_matchmaker.keys import ACCOUNT_CHECKS_KEY
from bura_matchmaker.lobby.open_tables import OpenTables
from bura_matchmaker.lobby.store import LobbyStore
from bura_matchmaker.players import Profile
from bura_matchmaker.queue.store import TicketStore
from bura_matchmaker.tournaments.wiring import TournamentsFeature
from bura_matchmaker.worklist import RETRY_SECONDS, Worklist, one_by_one
from bura_serving.calls.text import ERASED_NAME
from bura_serving.refusals import Refused


class Removal:
    """What it does follows from the account as SQL has it now, whatever led to the check."""

    def __init__(
        self,
        context: Context,
        store: LobbyStore,
        bookings: BookingsFeature,
        tickets: TicketStore,
        invitations: Invitations,
        open_tables: OpenTables,
        tournaments: TournamentsFeature,
    ) -> None:
        self._players = context.players
        self._store = store
        self._bookings = bookings.store
        self._opener = bookings.opener
        self._tickets = tickets
        self._invitations = invitations
        self._open_tables = open_tables
        self._tournaments = tournaments
        self._due = Worklist(
            context.redis, ACCOUNT_CHECKS_KEY, batch_size=200, lease_seconds=15, poll_seconds=0.5
        )

    async def check(self, account_id: str) -> set[str]:
        """Returns the tables where it has had a seat during the call."""
        before = {each.table_id for each in await self._bookings.bookings_of(account_id)}
        return before | await self._remove(
            account_id, await self._players.get(account_id, with_conduct=True)
        )

    async def keep_checking(self) -> None:
        await self._due.keep_working(self._check_all)

    async def _check_all(self, due: list[str]) -> dict[str, float | None]:
        try:
            accounts = await self._players.get_all(
                (each for each in due if each != EVERYONE), with_conduct=True
            )
            await self._tournaments.names.keep({each.id: each.name for each in accounts.values()})
        except Refused:
            return dict.fromkeys(due, time.time() + RETRY_SECONDS)

        async def check(account_id: str) -> float | None:
            if account_id == EVERYONE:
                async for some in self._store.participants():
                    await self._due.add(*some, at=time.time())
            elif await self._remove(account_id, accounts.get(account_id)):
                return time.time() + RETRY_SECONDS  # Until its seats have been freed.
            return None

        return await one_by_one(check)(due)

    async def _remove(self, account_id: str, account: Profile | None) -> set[str]:
        """Returns the tables that it was removed from."""
        if account and account.ban is None:
            await self._invitations.change_all(
                account_id, lambda each: each.rename(account_id, account.name, account.kind)
            )
            if account.conduct.excluded:
                await self._leave_rated_play(account_id)
            return set()
        await self._tickets.withdraw(account_id)
        await self._invitations.remove_account(account_id, is_gone=not account)
        await self._tournaments.organiser.remove(account_id)
        if not account:
            await self._erase_name(account_id)
        bookings = await self._bookings.bookings_of(account_id)
        removal = game_pb2.REMOVAL_BANNED if account else game_pb2.REMOVAL_DELETED
        is_lost = bool(bookings) and not (account or await self._players.was_erased(account_id))
        for booking in bookings:
            await self._opener.remove_player(booking, account_id, removal, cancel=is_lost)
        return {each.table_id for each in bookings}

    async def _leave_rated_play(self, account_id: str) -> None:
        """A match in play goes on. A casual search is made again by its stream."""
        await self._tickets.withdraw(account_id)
        await self._invitations.change_all(
            account_id, lambda each: each.remove(account_id, False) if each.terms.rated else None
        )
        await self._tournaments.organiser.pause_rated(account_id)

    async def _erase_name(self, account_id: str) -> None:
        """After invitations, since a name flows from them to bookings. The caches come last."""
        await self._bookings.rename(account_id, ERASED_NAME)
        await self._tournaments.erase_name(account_id)
        await self._open_tables.expire()
