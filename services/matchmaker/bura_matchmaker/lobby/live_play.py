"""All that the rest of the matchmaker asks of live play. `players.py` is the way there."""

from collections.abc import AsyncIterator, Iterable
from contextlib import AbstractAsyncContextManager

from bura.internal.v1.results_pb2 import TurnAlert
from bura.v1.matchmaker_pb2 import ListedTable
from bura.v1.standings_pb2 import FinishedMatch
from bura.v1.tournament_pb2 import AccountTournament
from bura_matchmaker.bookings.store import BookingStore
from bura_matchmaker.invitations.invitations import Invitations
from bura_matchmaker.lobby.removal import Removal
from bura_matchmaker.lobby.store import LobbyStore
from bura_matchmaker.queue.store import TicketStore
from bura_matchmaker.tournaments.wiring import TournamentsFeature
from bura_serving.calls.pages import Page


class LivePlay:
    def __init__(
        self,
        store: LobbyStore,
        bookings: BookingStore,
        tickets: TicketStore,
        invitations: Invitations,
        tournaments: TournamentsFeature,
        removal: Removal,
    ) -> None:
        self._store = store
        self._bookings = bookings
        self._tickets = tickets
        self._invitations = invitations
        self._tournaments = tournaments
        self._removal = removal

    async def free_seats(self, match: FinishedMatch) -> None:
        """Idempotent. It also scores a tournament's match."""
        is_unknown = not match.table.players  # Its whole log was damaged.
        if is_unknown and (booking := await self._bookings.booking_of(match.table.id)):
            match.table.CopyFrom(booking.as_table())
        if match.table.HasField("tournament"):
            await self._tournaments.store.count(match)
        else:
            await self._bookings.release(match.table.id, match.result)

    async def note_turn_alerts(self, alerts: Iterable[TurnAlert]) -> None:
        await self._bookings.note_turn_alerts(alerts)

    async def is_help_forbidden(self, account_id: str) -> bool:
        bookings = await self._bookings.bookings_of(account_id)
        return any(each.terms.forbids_help for each in bookings)

    async def tables_of(self, account_id: str) -> list[ListedTable]:
        return [each.as_listed() for each in await self._bookings.bookings_of(account_id)]

    async def all_tables(self, page: Page) -> tuple[list[ListedTable], str]:
        """Also returns the next page's token."""
        return await self._bookings.listed(page)

    async def count_tables(self) -> int:
        return (await self._store.activity()).live_tables

    async def set_maintenance(self, notice: str | None) -> None:
        await self._bookings.set_maintenance(notice)

    def tournaments_of(self, account_id: str) -> AsyncIterator[AccountTournament]:
        return self._tournaments.views.all_of(account_id)

    def removing(self, account_id: str) -> AbstractAsyncContextManager[None]:
        """Wraps a deletion or a ban."""
        return self._removal.around(account_id)

    async def erase_name(self, account_id: str) -> None:
        """From its ticket and from invitations."""
        await self._tickets.withdraw(account_id)
        await self._invitations.erase_name(account_id)
