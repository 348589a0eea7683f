"""Wires the invitations."""

from bura.v1 import invitation_pb2
from bura_matchmaker.bookings.wiring import BookingsFeature
from bura_matchmaker.context import Context
from bura_matchmaker.invitations.invitations import Invitations
from bura_matchmaker.invitations.maker import InvitationMaker
from bura_matchmaker.invitations.servicer import InvitationServicer
from bura_matchmaker.invitations.store import InvitationStore
from bura_matchmaker.invitations.sweeper import InvitationSweeper
from bura_matchmaker.presence.wiring import PresenceFeature
from bura_serving.auth.tokens import Role
from bura_serving.calls.rpc import Api


class InvitationsFeature:
    def __init__(
        self, context: Context, presence: PresenceFeature, bookings: BookingsFeature
    ) -> None:
        redis, settings = context.redis, context.settings
        store = InvitationStore(redis, bookings.store, settings.presence_seconds)
        invitations = self.invitations = Invitations(store, bookings.seating)
        maker = InvitationMaker(
            redis,
            invitations,
            bookings.entrants,
            context.players,
            context.tokens,
            settings.challenge_seconds,
        )
        servicer = InvitationServicer(
            redis,
            bookings.store,
            invitations,
            maker,
            bookings.opener,
            presence.notifications,
            presence.leases,
            bookings.entrants,
            context.players,
        )
        service = invitation_pb2.DESCRIPTOR.services_by_name["InvitationService"]
        self.apis = [Api(service, servicer, Role.PLAYER)]
        sweeper = InvitationSweeper(redis, invitations, bookings)
        self.loops = [sweeper.keep_sweeping]
