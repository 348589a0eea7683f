"""Recovery codes. With 96 random bits they need neither a slow hash nor a limit on guesses."""

import hashlib
import hmac
import secrets

from bura_serving.refusals import Reason, Refused

_MAX_LENGTH = 100
_MISREADINGS = str.maketrans("oil", "011")


def new_code() -> str:
    return "-".join(secrets.token_hex(2) for _ in range(6))


def code_digest(code: str) -> str:
    characters = filter(str.isalnum, code[:_MAX_LENGTH].lower().translate(_MISREADINGS))
    return hashlib.sha256("".join(characters).encode()).hexdigest()[:32]


def is_code_of(digest: str, code: str) -> bool:
    return hmac.compare_digest(digest, code_digest(code))


def wrong_code() -> Refused:
    return Refused(Reason.WRONG_RECOVERY_CODE, "The name or the recovery code is wrong.")
