"""Invitations' codes and tables' ids, derived from a request so that a retry finds the same one.

The caller chooses the request id, so the hash is keyed: nobody can guess a code from it, or aim
one at another's code or at one shard.
"""

import hashlib
from typing import NamedTuple

from bura_matchmaker.pairing.codes import codes_in
from bura_serving.auth.tokens import Tokens

_TABLE_ID_BYTES = 12


class Candidates(NamedTuple):
    current: list[str]
    """To be given out, in order of preference."""
    earlier: list[str]
    """What the first call may have got: under the other secret, or from version 0.1.0."""


class Identifiers:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens

    def invitation_codes(self, origin: str) -> Candidates:
        current, *others = self._tokens.keyed_digests("invitation codes", origin)
        others.append(hashlib.sha512(origin.encode()).digest())
        return Candidates(list(codes_in(current)), [next(codes_in(each)) for each in others])

    def table_ids(self, origin: str) -> Candidates:
        digests = self._tokens.keyed_digests("table ids", origin)
        digests.append(hashlib.sha256(origin.encode()).digest())
        current, *others = (each[:_TABLE_ID_BYTES].hex() for each in digests)
        return Candidates([current], others)


def rematch_codes(table_id: str) -> Candidates:
    """Not keyed, so that its players meet whichever release or secret each one's matchmaker has.
    It need not be secret: every seat is kept for an account."""
    return Candidates(list(codes_in(hashlib.sha512(table_id.encode()).digest())), [])
