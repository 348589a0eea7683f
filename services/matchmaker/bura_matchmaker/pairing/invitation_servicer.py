"""bura.v1.InvitationService."""

import secrets
from collections.abc import AsyncIterator

from bura.v1 import account_pb2
from bura.v1 import invitation_pb2 as api
from bura_matchmaker.pairing.booking import Entrant
from bura_matchmaker.pairing.entrants import Entrants
from bura_matchmaker.pairing.identifiers import Identifiers, rematch_codes
from bura_matchmaker.pairing.invitation import Invitation, invitation_not_found, read_code
from bura_matchmaker.pairing.invitations import Invitations
from bura_matchmaker.pairing.notifications import RENEW_SECONDS, Notifications
from bura_matchmaker.pairing.opener import Opener
from bura_matchmaker.pairing.store import PairingStore
from bura_matchmaker.pairing.terms import Terms, options_in
from bura_matchmaker.throttle import Throttle
from bura_serving.calls.limits import request_id_or_new
from bura_serving.calls.rpc import Call
from bura_serving.redis.client import Redis
from bura_serving.refusals import Reason, Refused


class InvitationServicer:
    def __init__(
        self,
        redis: Redis,
        store: PairingStore,
        opener: Opener,
        notifications: Notifications,
        entrants: Entrants,
        identifiers: Identifiers,
    ) -> None:
        self._store = store
        self._invitations = Invitations(store)
        self._identifiers = identifiers
        self._opener = opener
        self._notifications = notifications
        self._entrants = entrants
        self._creations = Throttle(redis, "invitations", 120, Reason.TOO_MANY_INVITATIONS)
        self._guesses = Throttle(redis, "wrong codes", 60, Reason.TOO_MANY_ATTEMPTS)

    async def CreateInvitation(
        self, request: api.CreateInvitationRequest, call: Call
    ) -> api.CreateInvitationResponse:
        terms = Terms.asked_for(request.options, call.caller)
        invitation = Invitation(
            origin=f"{call.caller.id}:{request_id_or_new(request.request_id)}",
            encoded_terms=terms.encode(),
            seats=[
                await self._entrants.of(terms, call.caller),
                *[None] * (terms.rules.variant.seats - 1),
            ],
            table_id=secrets.token_hex(12),
            host_id=call.caller.id,
            start_when_full=request.options.start_when_full,
        )
        await self._creations.charge(call.caller.id)
        codes = self._identifiers.invitation_codes(invitation.origin)
        code, invitation = await self._invitations.add(invitation, codes)
        return api.CreateInvitationResponse(invitation=await self._message(code, invitation, call))

    async def OpenRematch(
        self, request: api.OpenRematchRequest, call: Call
    ) -> api.OpenRematchResponse:
        last = await self._opener.describe(request.table_id)
        people = [player.account_id for player in last.table.players if player.account_id]
        if call.caller.id not in people:
            raise Refused(Reason.NOT_YOUR_TABLE, "You had no seat at that table.")
        if not last.HasField("result"):
            raise Refused(Reason.MATCH_NOT_OVER, "A rematch comes once the match is over.")
        invitation = Invitation(
            origin=last.table.id,
            encoded_terms=Terms.asked_for(options_in(last.table), call.caller).encode(),
            seats=[Entrant(p.account_id, p.name, p.kind, p.rating) for p in last.table.players],
            table_id=secrets.token_hex(12),
            awaited=people,
            start_when_full=True,
        )
        code, invitation = await self._invitations.add(invitation, rematch_codes(last.table.id))
        return api.OpenRematchResponse(invitation=await self._message(code, invitation, call))

    async def JoinInvitation(
        self, request: api.JoinInvitationRequest, call: Call
    ) -> api.JoinInvitationResponse:
        code, invitation = await self._find(request.code, call)
        player = await self._entrants.of(invitation.terms, call.caller)
        seat = request.seat if request.HasField("seat") else None
        invitation = await self._invitations.change(code, lambda each: each.join(player, seat))
        return api.JoinInvitationResponse(invitation=await self._message(code, invitation, call))

    async def LeaveInvitation(
        self, request: api.LeaveInvitationRequest, call: Call
    ) -> api.LeaveInvitationResponse:
        code, _ = await self._find(request.code, call)
        await self._invitations.change(code, lambda each: each.leave(call.caller.id))
        return api.LeaveInvitationResponse()

    async def StartInvitation(
        self, request: api.StartInvitationRequest, call: Call
    ) -> api.StartInvitationResponse:
        code, _ = await self._find(request.code, call)
        invitation = await self._invitations.change(code, lambda each: each.start(call.caller.id))
        return api.StartInvitationResponse(invitation=await self._message(code, invitation, call))

    async def WatchInvitation(
        self, request: api.WatchInvitationRequest, call: Call
    ) -> AsyncIterator[api.WatchInvitationResponse]:
        code, _ = await self._find(request.code, call)
        with self._notifications.subscribe(code) as wait_for_change:
            while True:
                message = await self._message(code, await self._invitations.get(code), call)
                yield api.WatchInvitationResponse(invitation=message)
                if message.state != api.INVITATION_STATE_OPEN:
                    return
                await wait_for_change(RENEW_SECONDS)

    async def _find(self, text: str, call: Call) -> tuple[str, Invitation]:
        async with self._guesses.charging_failures(call.caller.id, Reason.INVITATION_NOT_FOUND):
            invitation = await self._invitations.get(code := read_code(text))
            if invitation.terms.load_test != (
                call.caller.kind == account_pb2.ACCOUNT_KIND_LOAD_TEST
            ):
                raise invitation_not_found()
            return code, invitation

    async def _message(self, code: str, invitation: Invitation, call: Call) -> api.Invitation:
        message = invitation.as_message(code)
        if invitation.has_started:
            booking = await self._store.booking_of(invitation.table_id)  # None once it is over.
            if booking and not booking.secret_hash:
                booking = await self._opener.open(booking)
            if seating := (booking or invitation.booking).seating_of(call.caller.id):
                message.seating.CopyFrom(seating)
        return message
