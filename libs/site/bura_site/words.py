"""A host's corrections and languages, laid over those that come with Bura."""

import difflib
import json
import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from bura_site.faults import Fault, Faults, bad, unparsed
from bura_site.files import read_text
from bura_words.catalogues import ENGLISH, Catalogue, read_catalogues
from bura_words.check import faults_of
from bura_words.message import PLURAL_TYPES, Message

MAX_KB = 1000
LANGUAGE_NAME = "pages.languageName"

_STRING = re.compile(r'"(?:[^"\\]|\\.)*"(\s*:)?|\n')
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_NUMERIC_TYPES = (*PLURAL_TYPES, "number")
_MOST_HINTS = 5

shipped_catalogues = cache(read_catalogues)


def read_words(files: Mapping[str, Path], faults: Faults) -> dict[str, Catalogue]:
    """The host's own texts, by language."""
    own: dict[str, Catalogue] = {}
    for language, path in files.items():
        with faults.gathered():
            own[language] = _read_catalogue(path, language)
    return own


def with_shipped(own: Mapping[str, Catalogue]) -> dict[str, Catalogue]:
    """A language such as ru-KZ starts from ru. What a language still lacks is said in English."""
    catalogues = dict(shipped_catalogues())
    for language in sorted(own, key=len):
        start = catalogues.get(language) or catalogues.get(language.partition("-")[0], {})
        catalogues[language] = start | own[language]
    return catalogues


def _read_catalogue(path: Path, language: str) -> Catalogue:
    english, faults = shipped_catalogues()[ENGLISH], Faults()
    catalogue: Catalogue = {}
    for text_id, pattern, line in _entries(path):
        if text_id not in english:
            hinted = english if len(faults) < _MOST_HINTS else ()  # Each hint takes a while.
            near = difflib.get_close_matches(text_id, hinted, 1, 0.8)
            problems = ["is not one of Bura's texts" + "".join(f". Is it {n}?" for n in near)]
        elif not isinstance(pattern, str):
            problems = ["should be text, in quotes"]
        elif unprintable := _UNPRINTABLE.search(pattern):
            problems = [f"has {unprintable[0]!r}, which cannot be shown"]
        elif text_id in catalogue:
            problems = ["is there twice"]
        else:
            catalogue[text_id] = pattern
            problems = [*faults_of(pattern, language, english[text_id])]
            problems = problems or [*_misused_arguments(Message(pattern, language))]
        faults += (Fault(path, line, f"{text_id} {problem}") for problem in problems)
    if language not in shipped_catalogues() and LANGUAGE_NAME not in catalogue:
        faults.append(Fault(path, 1, f"a new language needs its own name, as {LANGUAGE_NAME}"))
    faults.raise_any()
    return catalogue


def _misused_arguments(message: Message) -> Iterator[str]:
    for name, kind, _ in message.arguments:
        if kind in _NUMERIC_TYPES and name not in _counts():
            yield f"has a {kind} of {{{name}}}, which is not a count"
        elif kind not in ("", "select", *_NUMERIC_TYPES):
            yield f"has {{{name}, {kind}}}, which the web table cannot say"


@cache
def _counts() -> frozenset[str]:
    """The arguments that are known to be numbers, since a language of Bura's own counts by them."""
    return frozenset(
        name
        for language, catalogue in shipped_catalogues().items()
        for pattern in catalogue.values()
        if any(kind in pattern for kind in _NUMERIC_TYPES)
        for name, kind, _ in Message(pattern, language).arguments
        if kind in _NUMERIC_TYPES
    )


def _entries(path: Path) -> list[tuple[str, object, int]]:
    """Each id, with its value and its line. An id may be written whole, or as nested objects."""
    if not (text := read_text(path, MAX_KB)).strip():
        raise bad(path, "the file is empty")
    try:
        # As tuples of pairs, since a dict would hide a key that is written twice.
        tree = json.loads(text, object_pairs_hook=tuple)
    except json.JSONDecodeError as error:
        advice = "JSON has straight quotes, no comments, and no comma after the last text"
        problem = f"this is not JSON: {error.msg}"
        raise unparsed(path, text, error.lineno, problem, advice) from None
    except (RecursionError, ValueError):
        tree = None
    if not isinstance(tree, tuple):
        raise bad(path, 'it should be an object, as in {"pages.menu": "Menu"}', 1)
    lines = _lines_of_keys(text)

    def walk(
        prefix: str, pairs: tuple[tuple[str, object], ...]
    ) -> Iterator[tuple[str, object, int]]:
        for key, value in pairs:
            text_id, line = prefix + key.strip(), next(lines)
            if isinstance(value, list):
                raise bad(path, f"{text_id} should be text, and not a list", line)
            if isinstance(value, tuple):
                yield from walk(f"{text_id}.", value)
            else:
                yield text_id, value, line

    return list(walk("", tree))


def _lines_of_keys(text: str) -> Iterator[int]:
    """In the order in which they are written. `json` keeps no positions."""
    line = 1
    for token in _STRING.finditer(text):
        if token[1]:
            yield line
        line += token[0].count("\n")
