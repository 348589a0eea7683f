"""What text looks like, by Unicode's data on confusable and ignorable characters (UTS #39)."""

import unicodedata

import regex
from confusable_homoglyphs.confusables import confusables_data

_IGNORABLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")


def without_ignorables(text: str) -> str:
    return _IGNORABLE.sub("", text)


def as_prototypes(text: str) -> str:
    """Each character is replaced by the one that stands for all that look like it."""
    return without_ignorables(unicodedata.normalize("NFD", text)).translate(_PROTOTYPES)


def _prototypes() -> dict[int, str]:
    """The library lists each pair both ways, so a character that has one look-alike is either
    mapped to it, or is half of a lone pair. It puts direction marks around right-to-left text."""
    alike: dict[str, set[str]] = {}
    for text, others in confusables_data.items():
        found = {without_ignorables(other["c"]) for other in others}
        alike.setdefault(without_ignorables(text), set()).update(found)
    prototypes = {}
    for text, (other, *more) in alike.items():
        if (
            len(text) == 1
            and not more
            and (len(other) > 1 or len(alike[other]) > 1 or other < text)
        ):
            prototypes[ord(text)] = unicodedata.normalize("NFD", other)
    return prototypes


_PROTOTYPES = _prototypes()
