"""One account's stream. It sends states and not events, so nothing is missed if it is lost."""

import time
from collections.abc import AsyncGenerator
from contextlib import ExitStack

from bura.v1 import account_pb2, table_pb2
from bura.v1 import lobby_pb2 as api
from bura_matchmaker.lobby.open_tables import OpenTables, Snapshot
from bura_matchmaker.pairing.booking import Booking
from bura_matchmaker.pairing.invitation_message import invitation_message
from bura_matchmaker.pairing.invitations import Invitations
from bura_matchmaker.pairing.notifications import Notifications
from bura_matchmaker.pairing.presence import Presence
from bura_matchmaker.pairing.store import PairingStore
from bura_matchmaker.tournaments.following import TICK_SECONDS, Followers
from bura_serving.auth.tokens import Identity

_HEARTBEAT_SECONDS = 10
_REREAD_SECONDS = 60
"""It covers a change by a matchmaker of version 0.1.0, which notifies nobody."""
_HEARTBEAT = api.WatchAccountResponse(heartbeat=table_pb2.Heartbeat()).SerializeToString()


class AccountStreams:
    def __init__(
        self,
        pairing: PairingStore,
        invitations: Invitations,
        notifications: Notifications,
        presence: Presence,
        open_tables: OpenTables,
        tournaments: Followers,
    ) -> None:
        self._tournaments = tournaments
        self._pairing = pairing
        self._invitations = invitations
        self._notifications = notifications
        self._presence = presence
        self._open_tables = open_tables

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
            follower = None
            if request.HasField("tournament"):
                follower = await self._tournaments.follow(request.tournament, caller.id)
            state, blocked, read_at = b"", frozenset[str](), 0.0
            shown: Snapshot | None = None
            is_stale, sent_at = True, time.monotonic()
            while True:
                unsent = []
                if is_stale or time.monotonic() - read_at >= _REREAD_SECONDS:
                    before, read_at = state, time.monotonic()
                    state, blocked = await self._read(caller.id)
                    unsent += [state] * (state != before)
                if request.open_tables:
                    last, shown = shown, self._open_tables.latest.seen_by(blocked, is_bot)
                    unsent += filter(None, [shown.change_since(last)])
                if follower and (view := await follower.change(is_stale)):
                    unsent.append(api.WatchAccountResponse(tournament=view).SerializeToString())
                if not unsent and time.monotonic() - sent_at >= _HEARTBEAT_SECONDS - 0.05:
                    unsent.append(_HEARTBEAT)
                for response in unsent:
                    yield response
                    sent_at = time.monotonic()
                quiet = sent_at + _HEARTBEAT_SECONDS - time.monotonic()
                is_following = follower and not follower.is_over
                is_stale = await waiter.wait(TICK_SECONDS if is_following else quiet)

    async def _read(self, account_id: str) -> tuple[bytes, frozenset[str]]:
        """Its state, and the accounts that a block parts from it."""
        affairs = await self._pairing.affairs_of(account_id)
        opened = {each.table_id: each for each in affairs.bookings if each.secret_hash}
        response = api.WatchAccountResponse(account=api.AccountState())
        for booking in sorted(opened.values(), key=lambda each: each.booked_ms):
            response.account.tables.append(_table_of(account_id, booking))
        invitations = await self._invitations.get_all(affairs.codes) if affairs.codes else {}
        for code, invitation in invitations.items():
            if account_id in invitation.people:
                message = invitation_message(code, invitation)
                booking_of_it = opened.get(invitation.table_id)
                if booking_of_it and (seating := booking_of_it.seating_of(account_id)):
                    message.seating.CopyFrom(seating)
                response.account.invitations.append(message)
        response.account.tournaments.extend(await self._tournaments.views.entered_by(account_id))
        return response.SerializeToString(deterministic=True), affairs.blocked


def _table_of(account_id: str, booking: Booking) -> api.AccountTable:
    seating = booking.seating_of(account_id)
    summons = api.SUMMONS_MOVE if booking.is_dealt else api.SUMMONS_TAKE_SEAT
    is_summoned = seating and booking.summoned >> seating.seat & 1
    return api.AccountTable(
        seating=seating,
        table=booking.as_table(),
        summons=summons if is_summoned else api.SUMMONS_UNSPECIFIED,
    )
