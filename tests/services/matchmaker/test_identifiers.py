"""Codes and table ids cannot be predicted, and a retry still finds the first call's."""

import hashlib

from bura_matchmaker.pairing.identifiers import Identifiers
from bura_matchmaker.pairing.invitation import Invitation, codes_in
from bura_matchmaker.pairing.invitations import Invitations
from bura_matchmaker.pairing.store import PairingStore
from bura_serving.auth.tokens import Tokens
from tests.support.lobby import Lobby, rules

ORIGIN = "0123456789abcdef0123:1"
RELEASED_CODE = next(codes_in(hashlib.sha512(ORIGIN.encode()).digest()))
OLD, NEW = Identifiers(Tokens("old")), Identifiers(Tokens("new"))
ROTATING = Identifiers(Tokens("new", ["old"]))


def invitation(table_id):
    return Invitation(origin=ORIGIN, encoded_terms="", seats=[], table_id=table_id)


def test_they_depend_on_the_secret():
    for derive in (Identifiers.invitation_codes, Identifiers.table_ids):
        old, new, rotating = (derive(each, ORIGIN) for each in (OLD, NEW, ROTATING))
        assert not set(new.current) & {*old.current, *new.earlier}
        assert (rotating.current, rotating.earlier) == (new.current, [old.current[0], *new.earlier])
    assert NEW.table_ids(ORIGIN).earlier == [hashlib.sha256(ORIGIN.encode()).hexdigest()[:24]]


async def test_a_retry_finds_the_invitation_of_another_secret(connect):
    invitations = Invitations(PairingStore(await connect(), 32))
    first = await invitations.add(invitation("first"), OLD.invitation_codes(ORIGIN))
    assert first[0] != RELEASED_CODE
    assert await invitations.add(invitation("again"), ROTATING.invitation_codes(ORIGIN)) == first


async def test_a_retry_finds_the_invitation_of_the_last_release(connect):
    store, first = PairingStore(await connect(), 32), invitation("first")
    await store.swap_invitation(RELEASED_CODE, b"", first.model_dump_json().encode(), None)
    found = await Invitations(store).add(invitation("again"), NEW.invitation_codes(ORIGIN))
    assert found == (RELEASED_CODE, first)


async def test_a_table_id_is_not_the_requests_plain_hash(services, guests, exits):
    (client,) = await guests(services, 1)
    first, again = [
        await Lobby(exits, matchmaker, client).play_computer(rules(), request_id="1")
        for matchmaker in services.matchmakers
    ]
    plain = hashlib.sha256(f"{client.credentials.account.id}:1".encode()).hexdigest()
    assert first.table_id == again.table_id != plain[:24]
