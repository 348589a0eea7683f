"""An invitation as an API message."""

from bura.v1 import invitation_pb2 as api
from bura_matchmaker.invitations.invitation import Invitation
from bura_wire.times import time_to_proto


def invitation_message(code: str, invitation: Invitation) -> api.Invitation:
    """Without the caller's seating."""
    options, state = invitation.terms.as_options(), api.INVITATION_STATE_OPEN
    options.start_when_full, options.listed = invitation.start_when_full, invitation.is_listed
    options.needs_presence = invitation.needs_presence or invitation.has_attended_offer
    options.allow_claims, players = invitation.allows_claims, invitation.seats
    if invitation.has_started:
        booking, state = invitation.booking, api.INVITATION_STATE_STARTED
        options.rated, options.allow_claims = booking.terms.rated, booking.allows_claims
        players = list(booking.players)
    elif invitation.is_called_off:
        state = api.INVITATION_STATE_CALLED_OFF
    seats = [
        api.InvitedSeat(
            player=each.as_message(),
            joined=each.id not in invitation.awaited,
            absent=each.id in invitation.absent,
            playing=each.id in invitation.playing,
            provisional=each.id in invitation.provisional,
        )
        if each
        else api.InvitedSeat()
        for each in players
    ]
    cancellation, expires_ms = invitation.cancellation, invitation.expires_ms
    return api.Invitation(
        code=code,
        state=state,
        options=options,
        seats=seats,
        host_id=invitation.host_id,
        challenged_id=invitation.challenged_id,
        expires_at=time_to_proto(expires_ms / 1000) if expires_ms else None,
        rematch_of=invitation.origin if invitation.is_rematch else "",
        cancellation=api.Cancellation(**cancellation._asdict()) if cancellation else None,
    )
