"""The names of ranks, suits, verbs and calls, in English, Russian and Georgian.

Each table leads from a folded name to what a record writes. A test checks that they hold the
words that the product shows.
"""

import re
import unicodedata

MAX_NAME_CHARACTERS = 64

_UNSEEN = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0e\ufe0f\ufeff]")


def visible(text: str) -> str:
    return text if text.isascii() else _UNSEEN.sub("", text)


def folded(text: str) -> str:
    """Without what a reader would overlook: case, invisible marks, width, and the dots on ё."""
    short = visible(text)[: MAX_NAME_CHARACTERS + 1]  # Normalising can take quadratic time.
    return unicodedata.normalize("NFKC", short).casefold().replace("ё", "е")


def _by_name(names: dict[str, str]) -> dict[str, str]:
    return {folded(name): key for key, listed in names.items() for name in listed.split(", ")}


RANKS = _by_name(
    {
        "A": "A, ace, А, Т, туз, ტ, ტუზი",
        "10": "10, T, ten, десятка, десять, ათიანი, ათი",
        "K": "K, king, К, король, მ, მეფე, კაროლი",
        "Q": "Q, queen, Д, дама, დ, დამა",
        "J": "J, jack, В, валет, ვ, ვალეტი",
        "9": "9, nine, девятка, девять, ცხრიანი, ცხრა",
        "8": "8, eight, восьмёрка, восемь, რვიანი, რვა",
        "7": "7, seven, семёрка, семь, შვიდიანი, შვიდი",
        "6": "6, six, шестёрка, шесть, ექვსიანი, ექვსი",
    }
)
SUITS = _by_name(
    {
        "S": "S, ♠, ♤, spades, П, пики, пик, пика, ყ, ყვავი, ყვავის",
        "H": "H, ♥, ♡, ❤, hearts, Ч, черви, червей, червы, черв, გ, გული, გულის",
        "D": "D, ♦, ♢, diamonds, Б, бубны, бубен, буби, бубей, ა, აგური, აგურის",
        "C": "C, ♣, ♧, clubs, Т, трефы, треф, К, крести, крестей, ჯ, ჯვარი, ჯვრის",
    }
)
VERBS = _by_name(
    {
        "lead": "lead, зайти, заход, ჩამოსვლა",
        "beat": "beat, побить, бьёт, გაჭრა",
        "throw": "throw, скинуть, сброс, გატანება",
        "bura": "bura, бура, ბურა",
        "malyutka": "malyutka, малютка, მალიუტკა",
        "declare": "declare, declare 31, enough, объявить, объявить 31, хватит, ვარ",
        "raise": "raise, повысить, ფასის აწევა",
        "accept": "accept, принять, принимаю, მიღება, თანახმა ვარ",
        "fold": "fold, пас, დათმობა, ვთმობ",
    }
)
CALLS = _by_name(
    {
        "davi": "davi, дави, დავი",
        "se": "se, се, სე",
        "chari": "chari, чари, ჩარი",
        "panji": "panji, панджи, ფანჯი",
        "shashi": "shashi, шаши, შაში",
    }
)
CALL_NAMES = dict(enumerate(dict.fromkeys(CALLS.values()), 2))
"""By the stake that the call makes."""
