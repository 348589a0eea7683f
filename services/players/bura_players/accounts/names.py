"""Players' names."""

import unicodedata

from bura_serving.calls.text import (
    ERASED_NAME,
    is_control,
    is_far_too_long,
    is_visible,
    one_line,
)
from bura_serving.language.confusables import without_ignorables
from bura_serving.language.lookalikes import SEPARATORS, sign_in_form, skeleton_of
from bura_serving.language.word_list import WordList
from bura_serving.refusals import Reason, Refused

MAX_NAME_LENGTH = 40

_RESERVED = ("Computer", "Guest", "კომპიუტერი", "სტუმარი", ERASED_NAME)
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0"
_STAFF_LIKE = WordList(
    [
        *("admin", "admins", "administrator*", "administration", "mod", "moderator*", "operator"),
        *("staff", "support", "official", "system"),
        *("ადმინი", "ადმინისტრა*", "მოდერატორ*", "ოპერატორი"),
        *("админ", "администра*", "модер", "модератор*", "оператор", "поддержка"),
    ]
)


def clean_name(text: str) -> str:
    name = text if is_far_too_long(text, MAX_NAME_LENGTH) else one_line(text)
    if len(name) > MAX_NAME_LENGTH:
        raise Refused(Reason.INVALID_NAME, f"A name has at most {MAX_NAME_LENGTH} characters.")
    if any(map(is_control, name)):
        raise Refused(Reason.INVALID_NAME, "A name cannot have control characters.")
    return name


def clean_guest_name(text: str, blocked: WordList) -> str:
    """Nothing that could be a name is refused, since clients suggest one such as a login's."""
    name = clean_name(text)
    return name if is_visible(name) and is_allowed(name, blocked) else "Guest"


def is_allowed(name: str, blocked: WordList) -> bool:
    return not (_STAFF_LIKE.is_in(name) or blocked.is_in(name))


def check_allowed(name: str, blocked: WordList) -> None:
    if _STAFF_LIKE.is_in(name):
        raise Refused(Reason.INVALID_NAME, "Names that sound like the staff's are reserved.")
    blocked.check(name, "That name")


def clean_registered_name(text: str, may_be_reserved: bool = False) -> str:
    """For a registered name, which must be unique."""
    name = clean_name(text)
    letters = [c for c in name if c not in SEPARATORS]
    if any(unicodedata.category(c)[0] not in "LMN" or c in _BLANK_LETTERS for c in letters):
        raise Refused(Reason.INVALID_NAME, "A name has only letters, digits, spaces and . _ -")
    if len(sign_in_form(without_ignorables(name))) < 2 or not is_visible("".join(letters)):
        raise Refused(Reason.INVALID_NAME, "A name needs at least 2 letters or digits.")
    if not may_be_reserved and _is_reserved(name):
        raise name_taken()
    return name


def could_be_name(text: str) -> bool:
    """Ask this before `sign_in_form`, of text that has not been cleaned."""
    return not is_far_too_long(text, MAX_NAME_LENGTH) and "\0" not in text


def name_taken() -> Refused:
    return Refused(Reason.NAME_TAKEN, "That name, or one that looks like it, is taken.")


def _is_reserved(name: str) -> bool:
    return any(form(name) in map(form, _RESERVED) for form in (sign_in_form, skeleton_of))
