import pytest

from bura_serving.language.word_list import WordList

WORDS = WordList(["ass", "idiot*", "*moron*", "дурак", "სულელი", "anal"])


@pytest.mark.parametrize(
    "text",
    [
        *(
            "ASS",
            "ass7",
            "4ss",
            "a$$",
            "asssss",
            "a s s",
            "a.s.s",
            "big_ass",
            "BigAss",
            "kick ass!",
        ),
        *("idiots", "1d10t", "ídiot", "ＩＤＩＯＴ", "id\u200biot", "id-iot", "іdіоt", "xxmmoronxx"),
        *("ДУРАК", "дyрaк", "Дурак99", "ᲡᲣᲚᲔᲚᲘ"),
    ],
)
def test_a_word_is_found_however_it_is_dressed(text):
    assert WORDS.is_in(text)


@pytest.mark.parametrize(
    "text",
    [
        "as",
        "class",
        "Cassandra",
        "Assad",
        "pass 455",
        "an al",
        "analysis",
        "Lidiot",
        "Дураков",
        "სული",
        "",
    ],
)
def test_ordinary_names_and_words_pass(text):
    assert not WORDS.is_in(text)
