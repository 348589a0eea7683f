"""bura.v1.InvitationService."""

from collections.abc import AsyncIterator

from bura.v1 import account_pb2
from bura.v1 import invitation_pb2 as api
from bura_matchmaker.bookings.entrants import Entrants
from bura_matchmaker.bookings.opener import Opener
from bura_matchmaker.bookings.store import BookingStore
from bura_matchmaker.invitations.codes import invitation_not_found, read_code
from bura_matchmaker.invitations.invitation import Attendance, Invitation
from bura_matchmaker.invitations.invitations import Edit, Invitations
from bura_matchmaker.invitations.maker import InvitationMaker
from bura_matchmaker.invitations.message import invitation_message
from bura_matchmaker.players import Players
from bura_matchmaker.presence.notifications import RENEW_SECONDS, Notifications
from bura_matchmaker.presence.presence import Presence
from bura_matchmaker.throttle import Throttle
from bura_serving.calls.limits import request_id_or_new
from bura_serving.calls.rpc import Call
from bura_serving.redis.client import Redis
from bura_serving.refusals import Reason, Refused


class InvitationServicer:
    def __init__(
        self,
        redis: Redis,
        bookings: BookingStore,
        invitations: Invitations,
        maker: InvitationMaker,
        opener: Opener,
        notifications: Notifications,
        presence: Presence,
        entrants: Entrants,
        players: Players,
    ) -> None:
        self._bookings = bookings
        self._invitations = invitations
        self._maker = maker
        self._opener = opener
        self._notifications = notifications
        self._presence = presence
        self._entrants = entrants
        self._players = players
        self._guesses = Throttle(redis, "wrong codes", 60, Reason.TOO_MANY_ATTEMPTS)

    async def CreateInvitation(
        self, request: api.CreateInvitationRequest, call: Call
    ) -> api.CreateInvitationResponse:
        request_id = request_id_or_new(request.request_id)
        made = await self._maker.invite(call.caller, request.options, request_id)
        return api.CreateInvitationResponse(invitation=await self._message(*made, call))

    async def CreateChallenge(
        self, request: api.CreateChallengeRequest, call: Call
    ) -> api.CreateChallengeResponse:
        request_id = request_id_or_new(request.request_id)
        challenged = await self._players.find(request.account_id, request.name)
        made = await self._maker.challenge(call.caller, request.options, request_id, challenged)
        return api.CreateChallengeResponse(invitation=await self._message(*made, call))

    async def OpenRematch(
        self, request: api.OpenRematchRequest, call: Call
    ) -> api.OpenRematchResponse:
        last = await self._opener.describe(request.table_id)
        if call.caller.id not in [player.account_id for player in last.table.players]:
            raise Refused(Reason.NOT_YOUR_TABLE, "You had no seat at that table.")
        if not last.HasField("result"):
            raise Refused(Reason.MATCH_NOT_OVER, "A rematch comes once the match is over.")
        if last.table.HasField("tournament"):
            raise Refused(Reason.NO_REMATCH, "A tournament match has no rematch. Send a challenge.")
        made = await self._maker.open_rematch(call.caller, last.table)
        return api.OpenRematchResponse(invitation=await self._message(*made, call))

    async def JoinInvitation(
        self, request: api.JoinInvitationRequest, call: Call
    ) -> api.JoinInvitationResponse:
        code, invitation = await self._find(request.code, call)
        player, is_provisional = await self._entrants.entry_of(invitation.terms, call.caller)
        seat = request.seat if request.HasField("seat") else None
        needs_presence = request.needs_presence or not request.HasField("needs_presence")

        def join(invitation: Invitation, at: Attendance) -> None:
            invitation.join(player, seat, at, needs_presence)
            if invitation.is_open:
                invitation.mark_rating(player.id, is_provisional)
                invitation.start_if_ready()

        return api.JoinInvitationResponse(invitation=await self._change(code, join, call))

    async def LeaveInvitation(
        self, request: api.LeaveInvitationRequest, call: Call
    ) -> api.LeaveInvitationResponse:
        code, _ = await self._find(request.code, call)
        await self._invitations.change(code, lambda i, _: i.leave(call.caller.id), call.caller.id)
        return api.LeaveInvitationResponse()

    async def DeclineInvitation(
        self, request: api.DeclineInvitationRequest, call: Call
    ) -> api.DeclineInvitationResponse:
        if request.reason not in api.DeclineReason.values():
            raise Refused(Reason.MALFORMED_REQUEST, f"There is no reason number {request.reason}.")
        code, _ = await self._find(request.code, call)
        changed = await self._change(
            code, lambda i, _: i.decline(call.caller.id, request.reason), call
        )
        return api.DeclineInvitationResponse(invitation=changed)

    async def WithdrawRematch(
        self, request: api.WithdrawRematchRequest, call: Call
    ) -> api.WithdrawRematchResponse:
        code, _ = await self._find(request.code, call)
        changed = await self._change(code, lambda i, _: i.withdraw(call.caller.id), call)
        return api.WithdrawRematchResponse(invitation=changed)

    async def FreeSeat(self, request: api.FreeSeatRequest, call: Call) -> api.FreeSeatResponse:
        code, _ = await self._find(request.code, call)
        changed = await self._change(
            code, lambda i, _: i.free_seat(call.caller.id, request.account_id), call
        )
        return api.FreeSeatResponse(invitation=changed)

    async def AssignSeat(
        self, request: api.AssignSeatRequest, call: Call
    ) -> api.AssignSeatResponse:
        code, _ = await self._find(request.code, call)
        changed = await self._change(
            code, lambda i, _: i.assign_seat(call.caller.id, request.account_id, request.seat), call
        )
        return api.AssignSeatResponse(invitation=changed)

    async def SetInvitationListed(
        self, request: api.SetInvitationListedRequest, call: Call
    ) -> api.SetInvitationListedResponse:
        code, _ = await self._find(request.code, call)
        changed = await self._change(
            code, lambda i, _: i.set_listed(call.caller.id, request.listed), call
        )
        if request.listed:
            await self._maker.unlist_all_but(call.caller.id, code)
        return api.SetInvitationListedResponse(invitation=changed)

    async def StartInvitation(
        self, request: api.StartInvitationRequest, call: Call
    ) -> api.StartInvitationResponse:
        code, _ = await self._find(request.code, call)
        changed = await self._change(code, lambda i, _: i.start(call.caller.id), call)
        return api.StartInvitationResponse(invitation=changed)

    async def WatchInvitation(
        self, request: api.WatchInvitationRequest, call: Call
    ) -> AsyncIterator[api.WatchInvitationResponse]:
        code, _ = await self._find(request.code, call)
        with self._notifications.subscribe(code) as waiter, self._presence.holding(call.caller.id):
            while True:
                found, _ = await self._invitations.get_attended([code])
                if not found:
                    raise invitation_not_found()
                message = await self._message(code, found[code], call)
                yield api.WatchInvitationResponse(invitation=message)
                if message.state != api.INVITATION_STATE_OPEN:
                    return
                await waiter.wait(RENEW_SECONDS)

    async def _find(self, text: str, call: Call) -> tuple[str, Invitation]:
        async with self._guesses.charging_failures(call.caller.id, Reason.INVITATION_NOT_FOUND):
            invitation = await self._invitations.get(code := read_code(text))
            if invitation.terms.load_test != (
                call.caller.kind == account_pb2.ACCOUNT_KIND_LOAD_TEST
            ):
                raise invitation_not_found()
            return code, invitation

    async def _change(self, code: str, edit: Edit, call: Call) -> api.Invitation:
        invitation, _ = await self._invitations.change(code, edit, call.caller.id)
        return await self._message(code, invitation, call)

    async def _message(self, code: str, invitation: Invitation, call: Call) -> api.Invitation:
        message = invitation_message(code, invitation)
        if invitation.has_started:
            booking = await self._bookings.booking_of(invitation.table_id)  # None once it is over.
            if booking and not booking.secret_hash:
                booking = await self._opener.open(booking)
            if seating := (booking or invitation.booking).seating_of(call.caller.id):
                message.seating.CopyFrom(seating)
        return message
