"""One account's stream. It sends states and not events, so nothing is missed if it is lost."""

import asyncio
import math
import time
from collections.abc import AsyncGenerator
from contextlib import ExitStack
from weakref import WeakValueDictionary

from bura.internal.v1.feed_pb2 import ListChangesResponse
from bura.v1 import account_pb2, table_pb2
from bura.v1 import lobby_pb2 as api
from bura_matchmaker.bookings.booking import Booking
from bura_matchmaker.invitations.invitations import Invitations
from bura_matchmaker.invitations.message import invitation_message
from bura_matchmaker.lobby.open_tables import OpenTables, Snapshot
from bura_matchmaker.lobby.store import LobbyStore
from bura_matchmaker.presence.notifications import Notifications, Waiter
from bura_matchmaker.presence.presence import Presence
from bura_matchmaker.tournaments.watchers import TICK_SECONDS, StandingsWatchers
from bura_serving.auth.tokens import Identity

_INVITATIONS_AT_ONCE = 50
"""About a millisecond of the loop."""
_MS_A_READER = 10
"""So that one matchmaker's streams fetch an announcement at 100 a second."""
_HEARTBEAT_SECONDS = 10
_HEARTBEAT = api.WatchAccountResponse(heartbeat=table_pb2.Heartbeat()).SerializeToString()


class _SharedRead:
    """The latest read of one account, which all its streams on this matchmaker share."""

    def __init__(self) -> None:
        self.reading = asyncio.Lock()
        self.began_at = -math.inf
        self.state = b""
        self.blocked = frozenset[str]()
        """The accounts that a block parts from it."""
        self.untold: dict[Waiter, int | None] = {}
        """By stream, the `within_ms` of new notices that it has yet to tell of."""

    def tell_of_notices(self, within_ms: int) -> None:
        for waiter in self.untold:
            self.untold[waiter] = within_ms
            waiter.wake()


class AccountStreams:
    def __init__(
        self,
        store: LobbyStore,
        invitations: Invitations,
        notifications: Notifications,
        presence: Presence,
        open_tables: OpenTables,
        tournaments: StandingsWatchers,
    ) -> None:
        self._tournaments = tournaments
        self._store = store
        self._invitations = invitations
        self._notifications = notifications
        self._presence = presence
        self._open_tables = open_tables
        self._reads = WeakValueDictionary[str, _SharedRead]()

    async def read_feed(self, page: ListChangesResponse) -> None:
        """Tells streams that there are notices, which their clients then fetch."""
        for change in page.changes:
            if change.announcements:
                for each in list(self._reads.values()):
                    each.tell_of_notices(len(self._reads) * _MS_A_READER)
            elif shared := self._reads.get(change.notified_account_id):
                shared.tell_of_notices(0)

    async def responses(
        self, caller: Identity, request: api.WatchAccountRequest
    ) -> AsyncGenerator[bytes, None]:
        """Each is a serialized bura.v1.WatchAccountResponse."""
        is_bot = caller.kind == account_pb2.ACCOUNT_KIND_BOT
        with ExitStack() as held:
            held.enter_context(self._presence.watching(caller, request.away))
            waiter = held.enter_context(self._notifications.subscribe(caller.id))
            if request.open_tables:
                held.enter_context(self._open_tables.watching(waiter.wake))
                await self._open_tables.current()
            watcher = None
            if request.HasField("tournament"):
                watcher = await self._tournaments.watch(request.tournament, caller.id)
            shared, state = self._reads.setdefault(caller.id, _SharedRead()), b""
            shared.untold[waiter] = None
            held.callback(shared.untold.pop, waiter)
            shown: Snapshot | None = None
            is_stale, sent_at = True, time.monotonic()
            while True:
                unsent = []
                if is_stale:
                    await self._refresh(shared, caller.id, waiter.notified_at)
                    unsent += [shared.state] * (shared.state != state)
                    state = shared.state
                if request.open_tables:
                    last, shown = shown, self._open_tables.latest.seen_by(shared.blocked, is_bot)
                    unsent += filter(None, [shown.change_since(last)])
                if watcher and (view := await watcher.change(is_stale)):
                    unsent.append(api.WatchAccountResponse(tournament=view).SerializeToString())
                if (within_ms := shared.untold[waiter]) is not None:
                    shared.untold[waiter], news = None, api.NoticesChanged(within_ms=within_ms)
                    unsent.append(
                        api.WatchAccountResponse(notices_changed=news).SerializeToString()
                    )
                if not unsent and time.monotonic() - sent_at >= _HEARTBEAT_SECONDS - 0.05:
                    unsent.append(_HEARTBEAT)
                for response in unsent:
                    yield response
                    sent_at = time.monotonic()
                quiet = sent_at + _HEARTBEAT_SECONDS - time.monotonic()
                is_watching = watcher and not watcher.is_over
                is_stale = await waiter.wait(TICK_SECONDS if is_watching else quiet)

    async def _refresh(self, shared: _SharedRead, account_id: str, since: float) -> None:
        async with shared.reading:
            if shared.began_at <= since:
                began_at = time.monotonic()
                shared.state, shared.blocked = await self._read(account_id)
                shared.began_at = began_at

    async def _read(self, account_id: str) -> tuple[bytes, frozenset[str]]:
        state = await self._store.state_of(account_id)
        opened = {each.table_id: each for each in state.bookings if each.secret_hash}
        response = api.WatchAccountResponse(account=api.AccountState())
        for booking in sorted(opened.values(), key=lambda each: each.booked_ms):
            response.account.tables.append(_table_of(account_id, booking))
        if state.invitation_codes:
            await self._add_invitations(
                response.account, account_id, state.invitation_codes, opened
            )
        response.account.tournaments.extend(await self._tournaments.views.entered_by(account_id))
        return response.SerializeToString(deterministic=True), state.blocked

    async def _add_invitations(
        self, state: api.AccountState, account_id: str, codes: list[str], opened: dict[str, Booking]
    ) -> None:
        invitations, _ = await self._invitations.get_attended(codes)
        for number, (code, invitation) in enumerate(invitations.items(), 1):
            if account_id in invitation.people:
                message = invitation_message(code, invitation)
                booking = opened.get(invitation.table_id)
                if booking and (seating := booking.seating_of(account_id)):
                    message.seating.CopyFrom(seating)
                state.invitations.append(message)
            if number % _INVITATIONS_AT_ONCE == 0:
                await asyncio.sleep(0)


def _table_of(account_id: str, booking: Booking) -> api.AccountTable:
    seating = booking.seating_of(account_id)
    alert = api.SUMMONS_MOVE if booking.is_dealt else api.SUMMONS_TAKE_SEAT
    is_alerted = seating and booking.alerted_seats >> seating.seat & 1
    return api.AccountTable(
        seating=seating,
        table=booking.as_table(),
        summons=alert if is_alerted else api.SUMMONS_UNSPECIFIED,
    )
