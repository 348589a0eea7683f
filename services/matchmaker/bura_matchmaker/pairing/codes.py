"""Invitations' codes, as they are made and as they are typed."""

import re
from collections.abc import Iterator

from bura_serving.refusals import Reason, Refused

_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # No 0, O, 1, I or L, which are misread.
_CODE_LENGTH = 6
_CODE = re.compile(f"[{_ALPHABET}]{{{_CODE_LENGTH}}}")


def codes_in(digest: bytes) -> Iterator[str]:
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
