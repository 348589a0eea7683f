"""Access tokens."""

import json
from base64 import urlsafe_b64encode

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bura.v1.account_pb2 import ACCOUNT_KIND_REGISTERED
from bura_serving.auth.tokens import Identity, Role, Tokens
from bura_serving.refusals import Reason, Refused

# Version 0.2.0 issued these. An operator's or a backend's token may be kept for years.
SECRET, EXPIRY = "only for tests, never for play", 2_115_360_000.25
OPERATORS = (
    "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJyb2xlIjoib3BlcmF0b3IiLCJuYW1lIjoiIiwia2luZCI6MCw"
    "ic2lnbl9pbiI6IiIsImdlbmVyYXRpb24iOjAsImV4cCI6MjExNTM2MDAwMC4yNSwic3ViIjoibmlubyJ9.mOBgIV"
    "3IzQGsGqdozwAX7rxPdY6woJiziERqjq9kEUE"
)
PLAYERS = (
    "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJyb2xlIjoicGxheWVyIiwibmFtZSI6Ilx1MTBkY1x1MTBkOFx"
    "1MTBkY1x1MTBkZCIsImtpbmQiOjIsInNpZ25faW4iOiJhYjY5ZWYxYSIsImdlbmVyYXRpb24iOjMsImV4cCI6MjE"
    "xNTM2MDAwMC4yNSwic3ViIjoiODI3YWMyNzdkYjU1MWY3OTc5YTQifQ.f5X9XF9uRo4q4yRVGPDipPjt5PGQP-Xe"
    "OCfERf8fZw0"
)
PLAYER = Identity(
    Role.PLAYER, "827ac277db551f7979a4", "ნინო", ACCOUNT_KIND_REGISTERED, "ab69ef1a", 3
)


def refusal_of(token, now=EXPIRY - 1):
    with pytest.raises(Refused) as caught:
        Tokens(SECRET, now=lambda: now).verify(token)
    return caught.value.reason


@pytest.mark.parametrize(
    ("token", "identity"),
    [(OPERATORS, Identity(Role.OPERATOR, "nino")), (PLAYERS, PLAYER)],
    ids=["operator", "player"],
)
def test_a_released_token_holds_until_it_expires(token, identity):
    for secrets in ((SECRET, []), ("the next secret, in a rotation", [SECRET])):
        assert Tokens(*secrets, now=lambda: EXPIRY - 1).verify(token) == identity
    assert refusal_of(token, now=EXPIRY) is Reason.TOKEN_EXPIRED


def test_one_tokens_signature_does_not_hold_for_another():
    mixed = OPERATORS.rpartition(".")[0] + "." + PLAYERS.rpartition(".")[2]
    assert refusal_of(mixed) is Reason.TOKEN_INVALID


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.sampled_from(["HS256", "none", "b64", "alg", ""]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["alg", "crit", "b64", "kid", "typ", "jwk"]), inner)
    ),
    max_leaves=6,
)


@given(JSON)
@example("alg")
@example(["alg"])
@example({"alg": ["HS256"]})
@example({"alg": "HS256", "crit": 1})
@example({"alg": "HS256", "crit": [[]]})
@example({"alg": "HS256", "crit": ["b64"], "b64": False})
def test_a_malformed_header_is_refused_like_any_bad_token(header):
    encoded = urlsafe_b64encode(json.dumps(header).encode()).decode().rstrip("=")
    assert refusal_of(encoded + PLAYERS[PLAYERS.index(".") :]) is Reason.TOKEN_INVALID


@pytest.mark.parametrize("token", ["", ".", "..", "a.b.c", "ნ.ი.ნ", "\udc80..", PLAYERS[:-1]])
def test_what_is_no_token_is_refused(token):
    assert refusal_of(token) is Reason.TOKEN_INVALID


def test_grace_runs_from_a_tokens_expiry_and_then_ends():
    def verified(at):
        return Tokens(SECRET, now=lambda: at).verify_within(PLAYERS, grace_seconds=60)

    assert [verified(EXPIRY - 1), verified(EXPIRY + 59)] == [(PLAYER, None), (PLAYER, EXPIRY)]
    with pytest.raises(Refused, match="expired"):
        verified(EXPIRY + 60)
