"""Finding what is wrong with catalogues: python -m bura_words.check [FOLDER]"""

import argparse
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from bura_words.catalogues import ENGLISH, SHIPPED, BadCatalogue, Catalogue, read_catalogues
from bura_words.message import PLURAL_TYPES, Message

_CATEGORIES = ("zero", "one", "two", "few", "many", "other")
# Some languages keep a category for fractions, or for millions.
_SAMPLES = (*range(200), 1000, 1_000_000, 0.1, 0.5, 1.5, 2.5)


def faults_in(catalogues: Mapping[str, Catalogue], asked_for: Iterable[str] = ()) -> list[str]:
    """A line for each. `asked_for` are the ids that code uses."""
    if ENGLISH not in catalogues:
        return [f"{ENGLISH}: there is no catalogue, and the others are checked against it"]
    english = catalogues[ENGLISH]
    faults = [f"{ENGLISH}: {each} is asked for, but missing" for each in {*asked_for} - {*english}]
    for language, catalogue in catalogues.items():
        faults += (f"{language}: {each} is missing" for each in english.keys() - catalogue)
        faults += (f"{language}: {each} is not in English" for each in catalogue.keys() - english)
        for text_id in catalogue.keys() & english:
            found = faults_of(catalogue[text_id], language, english[text_id])
            faults += (f"{language}: {text_id} {fault}" for fault in found)
    return sorted(faults)


@cache
def plural_categories(language: str, plural_type: str = "plural") -> tuple[str, ...]:
    """CLDR's. icu4py does not list them, so this sees which ones ICU picks."""
    cases = " ".join(f"{category} {{{category}}}" for category in _CATEGORIES)
    probe = Message(f"{{n, {plural_type}, {cases}}}", language)
    picked = {probe.format({"n": number}) for number in _SAMPLES}
    return tuple(category for category in _CATEGORIES if category in picked)


def faults_of(pattern: str, language: str, english: str) -> Iterator[str]:
    """What is wrong with one text, as the rest of a sentence that starts with its id."""
    try:
        message = Message(pattern, language)
    except ValueError as error:
        yield f"does not parse: {error}"
        return
    if not pattern.strip() and any(map(str.isalnum, english)):  # A separator may be blank.
        yield "is empty"
    for name in message.names:
        if not name.isidentifier():
            yield f"has {{{name}}}, which is not a name"
        elif not _may_use(name, english):
            yield f"has {{{name}}}, which English does not"
    for name, kind, selectors in message.arguments:
        needed = plural_categories(language, kind) if kind in PLURAL_TYPES else ()
        if lacking := [category for category in needed if category not in selectors]:
            yield f"lacks the {kind} forms of {{{name}}} for: {', '.join(lacking)}"


def _may_use(name: str, english: str) -> bool:
    try:
        return name in Message(english, ENGLISH).names
    except ValueError:
        return True  # The fault is English's, and is reported there.


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bura_words.check")
    parser.add_argument("folder", nargs="?", type=Path, default=SHIPPED, help="of LANG/AREA.json")
    try:
        catalogues = read_catalogues(parser.parse_args().folder)
    except BadCatalogue as error:
        sys.exit(str(error))
    if faults := faults_in(catalogues):
        sys.exit("\n".join(faults))
    print(f"{len(catalogues[ENGLISH])} texts are sound in {', '.join(catalogues)}.")


if __name__ == "__main__":
    main()
