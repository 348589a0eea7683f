"""Forms of a name that are equal when a reader would take one for the other."""

import unicodedata

from bura_serving.calls.text import JOINERS, one_line
from bura_serving.language.confusables import as_prototypes

SEPARATORS = " ._-" + JOINERS

_NUSKHURI_TO_MKHEDRULI = {0x2D00 + place: 0x10D0 + place for place in range(38)}
# Cyrillic and Greek letters that look Latin in either case, and digits that look like letters.
_HOMOGLYPHS = str.maketrans("авекмнорстухіјѕαβεζηικμνορτυχ01i", "abekmhopctyxljsabezhlkmnoptyxoll")


def sign_in_form(name: str) -> str:
    """Equal for the ways of typing one name. It keys stored sign-ins, so it may never change."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    seen = (c for c in one_line(folded) if c not in SEPARATORS and not _is_invisible_mark(c))
    return "".join(seen).translate(_NUSKHURI_TO_MKHEDRULI).translate(_HOMOGLYPHS)


def skeleton_of(name: str) -> str:
    """Equal for names that a reader would confuse. Stored ones need a migration when Unicode's
    data changes."""
    # A capital and its small letter resemble different things, so both are looked up.
    return sign_in_form(as_prototypes(sign_in_form(as_prototypes(name))))


def _is_invisible_mark(character: str) -> bool:
    return any(
        words in unicodedata.name(character, "")
        for words in ("VARIATION SELECTOR", "GRAPHEME JOINER")
    )
