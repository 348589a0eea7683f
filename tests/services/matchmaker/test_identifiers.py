"""Codes and table ids cannot be predicted, and a retry still finds the first call's."""

import hashlib

from bura_matchmaker.bookings.seating import Seating
from bura_matchmaker.bookings.store import BookingStore
from bura_matchmaker.invitations.codes import rematch_codes, request_codes
from bura_matchmaker.invitations.invitation import Invitation
from bura_matchmaker.invitations.invitations import Invitations
from bura_matchmaker.invitations.store import InvitationStore
from bura_matchmaker.practice.table_ids import table_ids
from bura_serving.auth.tokens import Tokens
from tests.support.lobby import Lobby, rules

ORIGIN = "0123456789abcdef0123:1"
OLD, NEW, ROTATING = Tokens("old"), Tokens("new"), Tokens("new", ["old"])


def invitation(table_id):
    return Invitation(origin=ORIGIN, encoded_terms="", seats=[], table_id=table_id)


def test_codes_depend_on_the_secret():
    old, new, rotating = (request_codes(each, ORIGIN) for each in (OLD, NEW, ROTATING))
    unkeyed = rematch_codes(ORIGIN)
    assert not set(new.current) & {*old.current, *unkeyed.current}
    assert (rotating.current, rotating.earlier) == (new.current, old.current[:1])


def test_table_ids_depend_on_the_secret():
    old, new, rotating = (table_ids(each, ORIGIN) for each in (OLD, NEW, ROTATING))
    assert old != new
    assert rotating == [*new, *old]


async def test_a_retry_finds_the_invitation_of_another_secret(connect):
    bookings = BookingStore(redis := await connect(), 32)
    invitations = Invitations(InvitationStore(redis, bookings, 15), Seating(bookings, None))
    first = await invitations.add(invitation("first"), request_codes(OLD, ORIGIN), "host")
    again = await invitations.add(invitation("again"), request_codes(ROTATING, ORIGIN), "host")
    assert again == first


async def test_a_table_id_is_not_the_requests_plain_hash(services, guests, exits):
    (client,) = await guests(services, 1)
    first, again = [
        await Lobby(exits, matchmaker, client).play_computer(rules(), request_id="1")
        for matchmaker in services.matchmakers
    ]
    plain = hashlib.sha256(f"{client.credentials.account.id}:1".encode()).hexdigest()
    assert first.table_id == again.table_id != plain[:24]
