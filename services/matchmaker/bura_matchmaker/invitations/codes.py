"""Invitations' codes, as they are made and as they are typed."""

import hashlib
import re
from collections.abc import Iterator
from typing import NamedTuple

from bura_serving.auth.tokens import Tokens
from bura_serving.refusals import Reason, Refused

_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # No 0, O, 1, I or L, which are misread.
_CODE_LENGTH = 6
_CODE = re.compile(f"[{_ALPHABET}]{{{_CODE_LENGTH}}}")


class Candidates(NamedTuple):
    current: list[str]
    """To be given out, in order of preference."""
    earlier: list[str]
    """What the first call may have got, under a secret that is being replaced."""


def request_codes(tokens: Tokens, origin: str) -> Candidates:
    """Derived from the request, so that a retry finds the same one. The caller chooses the request
    id, so the hash is keyed: nobody can guess a code from it, or aim one at another's."""
    current, *others = tokens.keyed_digests("invitation codes", origin)
    return Candidates(list(_codes_in(current)), [next(_codes_in(each)) for each in others])


def rematch_codes(table_id: str) -> Candidates:
    """Not keyed, so that its players meet whichever secret each one's matchmaker has. It need not
    be secret: every seat is kept for an account."""
    return Candidates(list(_codes_in(hashlib.sha512(table_id.encode()).digest())), [])


def _codes_in(digest: bytes) -> Iterator[str]:
    """A code, and those to try if it is taken."""
    for start in range(0, len(digest), 8):
        number, base = int.from_bytes(digest[start : start + 8]), len(_ALPHABET)
        yield "".join(_ALPHABET[number // base**place % base] for place in range(_CODE_LENGTH))


def read_code(text: str) -> str:
    code = re.sub(r"[\s-]", "", text).upper()
    if not _CODE.fullmatch(code):
        raise invitation_not_found()
    return code


def invitation_not_found() -> Refused:
    return Refused(
        Reason.INVITATION_NOT_FOUND, "There is no invitation with that code. It may have expired."
    )
