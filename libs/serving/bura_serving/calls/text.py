"""Sanitising what a player typed, before it is stored or shown."""

import unicodedata

import regex

from bura_serving.refusals import Reason, Refused

JOINERS = "\u200c\u200d"
"""Invisible, but some scripts, and some emoji, are spelt with them."""
ERASED_NAME = "Erased player"
"""Stands for an erased account's name, wherever that was kept."""
_MOST_SHRINKAGE = 8
# The blank Braille cell and the null notehead are symbols to Unicode, and draw nothing.
_VISIBLE = regex.compile(r"[^\p{Default_Ignorable_Code_Point}\p{Z}\p{M}\u2800\U0001d159]")


def is_visible(text: str) -> bool:
    return bool(_VISIBLE.search(text))


def is_control(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Cf") and character not in JOINERS


def is_far_too_long(text: str, most: int) -> bool:
    """Ask this first: normalising a run of combining marks takes quadratic time."""
    return len(text) > most * _MOST_SHRINKAGE


def one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def clean_text(text: str, what: str, most: int) -> str:
    """One line with no control characters, or empty if none of it could be seen. Markup stays as
    it is: clients show it as text."""
    if not is_far_too_long(text, most):
        text = one_line("".join(c for c in one_line(text) if not is_control(c)))
    if len(text) > most:
        raise Refused(Reason.INVALID_TEXT, f"{what} has at most {most} characters.")
    return text if is_visible(text) else ""
