"""Players' names."""

import unicodedata

from bura_players.accounts.confusables import as_prototypes, without_ignorables
from bura_serving.calls.text import (
    ERASED_NAME,
    JOINERS,
    is_control,
    is_far_too_long,
    is_visible,
    one_line,
)
from bura_serving.refusals import Reason, Refused

MAX_NAME_LENGTH = 40

_RESERVED = ("Computer", "Guest", "კომპიუტერი", "სტუმარი", ERASED_NAME)
_SEPARATORS = " ._-" + JOINERS
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0"
_NUSKHURI_TO_MKHEDRULI = {0x2D00 + place: 0x10D0 + place for place in range(38)}
# Cyrillic and Greek letters that look Latin in either case, and digits that look like letters.
_HOMOGLYPHS = str.maketrans("авекмнорстухіјѕαβεζηικμνορτυχ01i", "abekmhopctyxljsabezhlkmnoptyxoll")


def clean_name(text: str) -> str:
    name = text if is_far_too_long(text, MAX_NAME_LENGTH) else one_line(text)
    if len(name) > MAX_NAME_LENGTH:
        raise Refused(Reason.INVALID_NAME, f"A name has at most {MAX_NAME_LENGTH} characters.")
    if any(map(is_control, name)):
        raise Refused(Reason.INVALID_NAME, "A name cannot have control characters.")
    return name


def clean_guest_name(text: str) -> str:
    name = clean_name(text)
    return name if is_visible(name) else "Guest"


def clean_registered_name(text: str, may_be_reserved: bool = False) -> str:
    """For a registered name, which must be unique."""
    name = clean_name(text)
    letters = [c for c in name if c not in _SEPARATORS]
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


def sign_in_form(name: str) -> str:
    """Equal for the ways of typing one name. It keys stored sign-ins, so it may never change."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    seen = (c for c in one_line(folded) if c not in _SEPARATORS and not _is_invisible_mark(c))
    return "".join(seen).translate(_NUSKHURI_TO_MKHEDRULI).translate(_HOMOGLYPHS)


def skeleton_of(name: str) -> str:
    """Equal for names that a reader would confuse. Stored ones need a migration when Unicode's
    data changes."""
    # A capital and its small letter resemble different things, so both are looked up.
    return sign_in_form(as_prototypes(sign_in_form(as_prototypes(name))))


def name_taken() -> Refused:
    return Refused(Reason.NAME_TAKEN, "That name, or one that looks like it, is taken.")


def _is_reserved(name: str) -> bool:
    return any(form(name) in map(form, _RESERVED) for form in (sign_in_form, skeleton_of))


def _is_invisible_mark(character: str) -> bool:
    return any(
        words in unicodedata.name(character, "")
        for words in ("VARIATION SELECTOR", "GRAPHEME JOINER")
    )
