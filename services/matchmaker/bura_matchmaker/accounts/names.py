"""Players' names."""

import unicodedata

from bura_serving.refusals import Reason, Refused

MAX_NAME_LENGTH = 40
_JOINERS = "\u200c\u200d"  # Some scripts, and some emoji, are spelt with them.


def clean_name(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if len(name) > MAX_NAME_LENGTH:
        raise Refused(Reason.INVALID_NAME, f"A name has at most {MAX_NAME_LENGTH} characters.")
    if any(unicodedata.category(c) in ("Cc", "Cf") for c in name.strip() if c not in _JOINERS):
        raise Refused(Reason.INVALID_NAME, "A name cannot have control characters.")
    return name
