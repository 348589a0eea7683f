"""Codes and table ids cannot be predicted, and a retry still finds the first call's."""

import hashlib

from bura_matchmaker.pairing.codes import codes_in
from bura_matchmaker.pairing.identifiers import Identifiers
from bura_matchmaker.pairing.invitation import Invitation
from bura_matchmaker.pairing.invitation_store import InvitationStore
from bura_matchmaker.pairing.invitations import Invitations
from bura_matchmaker.pairing.keys import invitation_key
from bura_matchmaker.pairing.store import PairingStore
from bura_serving.auth.tokens import Tokens
from tests.support.lobby import Lobby, rules

ORIGIN = "0123456789abcdef0123:1"
RELEASED_CODE = next(codes_in(hashlib.sha512(ORIGIN.encode()).digest()))
OLD, NEW = Identifiers(Tokens("old")), Identifiers(Tokens("new"))
ROTATING = Identifiers(Tokens("new", ["old"]))


def invitation(table_id):
    return Invitation(origin=ORIGIN, encoded_terms="", seats=[], table_id=table_id)


def invitations_on(redis):
    pairing = PairingStore(redis, 32)
    return Invitations(InvitationStore(redis, pairing, 15), pairing)


def test_they_depend_on_the_secret():
    for derive in (Identifiers.invitation_codes, Identifiers.table_ids):
        old, new, rotating = (derive(each, ORIGIN) for each in (OLD, NEW, ROTATING))
        assert not set(new.current) & {*old.current, *new.earlier}
        assert (rotating.current, rotating.earlier) == (new.current, [old.current[0], *new.earlier])
    assert NEW.table_ids(ORIGIN).earlier == [hashlib.sha256(ORIGIN.encode()).hexdigest()[:24]]


async def test_a_retry_finds_the_invitation_of_another_secret(connect):
    invitations = invitations_on(await connect())
    first = await invitations.add(invitation("first"), OLD.invitation_codes(ORIGIN), "host")
    assert first[0] != RELEASED_CODE
    assert (
        await invitations.add(invitation("again"), ROTATING.invitation_codes(ORIGIN), "host")
        == first
    )


async def test_a_retry_finds_the_invitation_of_the_last_release(connect, bare_server):
    invitations, first = invitations_on(await connect()), invitation("first")
    await bare_server.nodes[0].do("SET", invitation_key(RELEASED_CODE), first.model_dump_json())
    found = await invitations.add(invitation("again"), NEW.invitation_codes(ORIGIN), "host")
    assert found == (RELEASED_CODE, first)


async def test_a_table_id_is_not_the_requests_plain_hash(services, guests, exits):
    (client,) = await guests(services, 1)
    first, again = [
        await Lobby(exits, matchmaker, client).play_computer(rules(), request_id="1")
        for matchmaker in services.matchmakers
    ]
    plain = hashlib.sha256(f"{client.credentials.account.id}:1".encode()).hexdigest()
    assert first.table_id == again.table_id != plain[:24]
