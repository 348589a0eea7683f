"""Finding listed words in a text, through case, look-alikes, digits, spacing and repeats."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from operator import ge
from typing import NamedTuple

import regex

from bura_serving.language.confusables import without_ignorables
from bura_serving.language.lookalikes import skeleton_of
from bura_serving.refusals import Reason, Refused

MAX_WORD_LENGTH = 40

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}@$]+(?:![\p{L}\p{M}\p{N}@$]+)*")
_CAPITALISED = regex.compile(r"\p{Lu}\p{Ll}+|\p{Lu}+(?!\p{Ll})|[\p{L}--\p{Lu}]+", regex.V1)
_OUTER_DIGITS = regex.compile(r"^\d+|\d+$")
_MARKS = regex.compile(r"\p{M}")
_SIGNS_AS_LETTERS = str.maketrans("3457@$!", "eastasi")


class _Entry(NamedTuple):
    repeats: tuple[int, ...]
    """How often each letter comes in a row, at least."""
    may_follow: bool
    may_precede: bool


class WordList:
    """An entry is a whole word, so "ass" is not in "class". A * allows more on its side."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        self._entries: dict[str, list[_Entry]] = {}
        for word in words:
            for form in _forms(word.strip("*")):
                letters, repeats = _runs(form)
                entry = _Entry(repeats, word.startswith("*"), word.endswith("*"))
                self._entries.setdefault(letters, []).append(entry)
        self._lengths = sorted(set(map(len, self._entries)) - {0})

    def is_in(self, text: str) -> bool:
        if not self._entries:
            return False
        return any(self._matches(form) for word in set(_readings(text)) for form in _forms(word))

    def check(self, text: str, what: str) -> None:
        if self.is_in(text):
            raise Refused(Reason.BLOCKED_WORD, f"{what} has a word that is not allowed here.")

    def _matches(self, form: str) -> bool:
        letters, repeats = _runs(form)
        return any(
            (entry.may_follow or not start)
            and (entry.may_precede or start + length == len(letters))
            and all(map(ge, repeats[start:], entry.repeats))
            for length in self._lengths
            for start in range(len(letters) - length + 1)
            for entry in self._entries.get(letters[start : start + length], ())
        )


def _readings(text: str) -> Iterator[str]:
    """Each stretch of the text that a reader could take for one word."""
    plain = without_ignorables(unicodedata.normalize("NFKC", text))
    words = _WORD.findall(plain)
    spelt_out = ("".join(run) for is_letter, run in groupby(words, _is_letter) if is_letter)
    # Joined across a dot or a dash, but not across a space: "an al" is two ordinary words.
    joined = ("".join(_WORD.findall(piece)) for piece in plain.split())
    for word in (*words, *spelt_out, *joined):
        if not word.isdigit():
            yield word
            yield _OUTER_DIGITS.sub("", word)
    for word in words:
        yield from _CAPITALISED.findall(word)


def _is_letter(word: str) -> bool:
    return len(word) == 1


def _forms(word: str) -> set[str]:
    """A capital and its small letter resemble different things, and so may an I or a 1."""
    plain = _MARKS.sub("", unicodedata.normalize("NFD", word)).translate(_SIGNS_AS_LETTERS)
    readings = {plain.replace("1", "i").casefold(), plain.casefold(), plain.replace("I", "l")}
    return {"".join(map(_letter_like, each)) for each in readings}


@lru_cache(maxsize=4096)
def _letter_like(character: str) -> str:
    """A skeleton takes an i for an l, which would find "tit" in "tilt"."""
    return "i" if character in "iіιı" else skeleton_of(character)


def _runs(form: str) -> tuple[str, tuple[int, ...]]:
    # A skeleton spells an m as "rn", and a repeated m must still be one run.
    runs = [(letter, len(list(run))) for letter, run in groupby(form.replace("rn", "m"))]
    return "".join(letter for letter, _ in runs), tuple(count for _, count in runs)
