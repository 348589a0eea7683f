"""The check of catalogues: the shipped ones pass, and each kind of fault is found."""

import ast
import json
import subprocess
import sys

import pytest

from bura_words.catalogues import BadCatalogue, read_catalogues
from bura_words.check import faults_in, plural_categories
from tests.support.processes import ROOT

POINTS = "{n, plural, one {# point} other {# points}}"
RUSSIAN = "{n, plural, one {# очко} few {# очка} many {# очков} other {# очка}}"


def ids_in(source):
    """Those written out in a `Text(...)`. A feature's tests cover the ids that it builds."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Call(ast.Name("Text"), [ast.Constant(text_id), *_]):
                yield text_id


def test_every_shipped_catalogue_is_sound_and_has_what_the_code_asks_for():
    files = (file for top in ("cli", "clients", "libs", "services") for file in sources_in(top))
    sources = [
        text for file in files if "from bura_words.text import" in (text := file.read_text())
    ]
    asked_for = [text_id for source in sources for text_id in ids_in(source)]
    catalogues = read_catalogues()
    assert "puzzles.prompts.raising" in asked_for
    assert catalogues.keys() >= {"en", "ka"}
    assert faults_in(catalogues, asked_for) == []


def sources_in(top):
    return (ROOT / top).glob("**/bura_*/**/*.py")


def test_an_id_that_code_asks_for_must_be_there():
    asked_for = ids_in("Text('a.b'), Text('a.typo', n=1)")
    assert faults_in({"en": {"a.b": "x"}}, asked_for) == ["en: a.typo is asked for, but missing"]


@pytest.mark.parametrize(
    ("russian", "fault"),
    [
        ({}, "a.b is missing"),
        ({"a.b": RUSSIAN, "a.c": "x"}, "a.c is not in English"),
        ({"a.b": " "}, "a.b is empty"),
        ({"a.b": "{n"}, "a.b does not parse"),
        ({"a.b": RUSSIAN + "}"}, "a.b does not parse"),
        ({"a.b": "{n, plural, one {#}}"}, "a.b does not parse"),
        ({"a.b": "{0}"}, "a.b has {0}, which is not a name"),
        ({"a.b": "{m}"}, "a.b has {m}, which English does not"),
        ({"a.b": RUSSIAN.replace("# очков", "{m}")}, "a.b has {m}, which English does not"),
        ({"a.b": POINTS}, "a.b lacks the plural forms of {n} for: few, many"),
        ({"a.b": RUSSIAN.replace("one", "=1")}, "a.b lacks the plural forms of {n} for: one"),
        ({"a.b": f"{{n, select, other {{{POINTS}}}}}"}, "a.b lacks the plural forms"),
    ],
)
def test_a_fault_is_named(russian, fault):
    [found] = faults_in({"en": {"a.b": POINTS}, "ru": russian})
    assert found.startswith(f"ru: {fault}")


@pytest.mark.parametrize(
    "russian",
    [
        RUSSIAN,
        "Очки: {n, number, integer}",
        "Очки",
        "'{m}' d'or '' {n}",
        RUSSIAN.replace("plural,", "plural, offset:1 =0 {'#{m}'}"),
    ],
)
def test_a_sound_translation_passes(russian):
    assert faults_in({"en": {"a.b": POINTS}, "ru": {"a.b": russian}}) == []


def test_a_text_with_no_words_may_be_blank():
    assert faults_in({"en": {"a.separator": ","}, "ru": {"a.separator": " "}}) == []


def test_english_is_checked_too():
    english = {"a.b": "{n, selectordinal, one {#st} other {#th}}", "a.c": "{"}
    ordinal, unparsed = faults_in({"en": english})
    assert ordinal == "en: a.b lacks the selectordinal forms of {n} for: two, few"
    assert unparsed.startswith("en: a.c does not parse")


@pytest.mark.parametrize(
    ("language", "categories"),
    [
        ("ka", "one other"),
        ("ru", "one few many other"),
        ("fr", "one many other"),
        ("cs", "one few many other"),
        ("ar", "zero one two few many other"),
        ("ja", "other"),
    ],
)
def test_the_categories_are_cldrs(language, categories):
    assert plural_categories(language) == tuple(categories.split())


@pytest.mark.parametrize(
    ("written", "told"),
    [
        ('{"b": ["x"]}', "a.b is neither"),
        ('{"b": 1}', "a.b is neither"),
        ('{"b": "x", "b": "y"}', "a.b is there twice"),
        ('{\n"b": }', "line 2"),
    ],
)
def test_a_file_of_the_wrong_shape_is_refused(tmp_path, written, told):
    (tmp_path / "en").mkdir()
    (tmp_path / "en" / "a.json").write_text(written)
    with pytest.raises(BadCatalogue, match=rf"a\.json: .*{told}"):
        read_catalogues(tmp_path)


def test_the_command_fails_on_a_missing_text(tmp_path):
    def check_with(georgian):
        for language, area in (("en", {"b": {"c": "x"}}), ("ka", georgian)):
            (tmp_path / language).mkdir(exist_ok=True)
            (tmp_path / language / "a.json").write_text(json.dumps(area), "utf-8-sig")
        command = [sys.executable, "-m", "bura_words.check", tmp_path]
        result = subprocess.run(command, capture_output=True, text=True)
        return result.returncode, result.stderr

    assert check_with({"b": {"c": "ა"}}) == (0, "")
    assert check_with({}) == (1, "ka: a.b.c is missing\n")
