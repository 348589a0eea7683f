"""Picking a language, and formatting."""

import subprocess
import sys

import pytest

from bura_words.text import Text
from bura_words.words import MissingText, Words

WORDS = Words(
    {
        "en": {"a.b": "{n, plural, one {# point} other {# points}}"},
        "ru": {"a.b": "{n, plural, one {# очко} few {# очка} many {# очков} other {# очка}}"},
        "ka": {},
        "pt": {},
        "pt-BR": {},
    }
)


@pytest.mark.parametrize(
    ("tag", "language"),
    [
        ("ka", "ka"),
        ("ka-GE", "ka"),
        ("KA_ge", "ka"),
        ("ru-Cyrl-RU", "ru"),
        ("pt-br", "pt-BR"),
        ("pt-PT", "pt"),
        ("kab", "en"),
        ("", "en"),
        ("../ka", "en"),
    ],
)
def test_a_tag_picks_its_language_or_english(tag, language):
    assert WORDS.language_for(tag) == language


def test_plurals_are_those_of_the_language_that_was_picked():
    def said(tag):
        return [WORDS.format("a.b", tag, {"n": n}) for n in (1, 2, 11, 21)]

    assert said("ru-RU") == ["1 очко", "2 очка", "11 очков", "21 очко"]
    assert said("uk") == ["1 point", "2 points", "11 points", "21 points"]


def test_a_text_that_a_language_lacks_is_said_in_english():
    assert WORDS.format("a.b", "pt", {"n": 0}) == "0 points"


def test_a_missing_text_or_argument_is_an_error():
    with pytest.raises(MissingText, match=r"en has no a\.c"):
        WORDS.format("a.c", "ka", {"n": 1})
    with pytest.raises(KeyError, match="needs"):
        WORDS.format("a.b", "en", {})


def test_a_text_within_a_text_is_said_in_the_same_language():
    text = Text("coach.brokenRules.MIXED_SUITS", cards=Text("puzzles.themes.bura.title"))
    assert text.say("en").startswith("Bura are not of one suit")
    assert text.say("ka-GE").startswith("ბურა ერთი ფერისა")


def test_commands_do_not_load_icu_for_the_catalogues_until_they_say_a_text():
    program = (
        "import sys, bura_cli.commands.arena, bura_cli.commands.odds, bura_words.text as text;"
        "print('icu4py.messageformat' in sys.modules);"
        "text.Text('reasons.CERTAIN_31').say('en');"
        "print('icu4py.messageformat' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).split() == [b"False", b"True"]
