"""Letting a letter's key work with Caps Lock on, and on a Russian or a Georgian keyboard."""

_LATIN = "qwertyuiopasdfghjklzxcvbnm"
_RUSSIAN = dict(zip(_LATIN, "йцукенгшщзфывапролдячсмить", strict=True))
_GEORGIAN = dict(zip(_LATIN, "ქწერტყუიოპასდფგჰჯკლზხცვბნმ", strict=True))

RUSSIAN_F = _RUSSIAN["f"]
"""It looks like the a that accepts a call, and its key is the one that folds."""


def on_any_keyboard(letter: str) -> str:
    """What that key may send, as a binding lists it."""
    sent = [letter, _RUSSIAN[letter], _GEORGIAN[letter]]
    return with_capitals(*(each for each in sent if each != RUSSIAN_F))


def with_capitals(*letters: str) -> str:
    return ",".join([*letters, *(letter.upper() for letter in letters)])
