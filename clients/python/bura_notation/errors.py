"""Saying what is wrong with typed text."""

import reprlib
import unicodedata
from collections import Counter


class NotationError(ValueError):
    """Its text is a sentence for whoever typed."""


def quoted(value: object) -> str:
    """Someone's input, short and with control characters escaped, for an error message."""
    return reprlib.repr(value)


def with_odd_letter(word: str) -> str:
    """The word, and the alphabet of a letter in it that may pass for another."""
    letters = [(each, _alphabet_of(each)) for each in word[:40] if each.isalpha()]
    counts = Counter(alphabet for _, alphabet in letters)
    if len(counts) > 1:
        letter, alphabet = min(letters, key=lambda each: (counts[each[1]], each[0].isascii()))
        return f"{quoted(word)}, with the {alphabet} letter {letter},"
    if len(word) == len(letters) == 1:
        return f"the {letters[0][1]} letter {word}"
    return quoted(word)


def _alphabet_of(letter: str) -> str:
    return unicodedata.name(letter, "unnamed").split()[0].title()
