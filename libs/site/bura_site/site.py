"""A whole site folder, read and checked."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from PIL.Image import Image

from bura_site.config import EVERY_LANGUAGE, Config, read_config
from bura_site.faults import Fault, Faults
from bura_site.files import files_in
from bura_site.pages import Page, read_page
from bura_site.pictures import read_picture
from bura_site.words import read_words, shipped_catalogues, with_shipped
from bura_words.catalogues import ENGLISH, Catalogue
from bura_words.words import Words

TERMS = "terms"

Value = TypeVar("Value")


@dataclass(frozen=True)
class Site:
    """With no arguments, Bura as it comes."""

    config: Config = field(default_factory=Config)
    logo: Image | None = None
    card_back: Image | None = None
    pages: Mapping[str, Mapping[str, Page]] = field(default_factory=dict)
    """By name, in the footer's order, and then by language."""
    own_words: Mapping[str, Catalogue] = field(default_factory=dict)

    @cached_property
    def catalogues(self) -> dict[str, Catalogue]:
        return with_shipped(self.own_words)

    @cached_property
    def languages(self) -> list[str]:
        """Those that a player may choose."""
        return list(dict.fromkeys(self.config.languages or self.catalogues))

    @cached_property
    def terms_version(self) -> str | None:
        """Unless the host names one, it changes with the terms' wording in any language."""
        if not (terms := self.pages.get(TERMS)):
            return None
        wording = " ".join(" ".join(terms[each].html.split()) for each in sorted(terms))
        return self.config.terms_version or hashlib.sha256(wording.encode()).hexdigest()[:12]

    def say(self, text_id: str, language: str, **values: str) -> str:
        return self._words.format(text_id, language, {**values})

    def name(self, language: str) -> str:
        return self._given(self.config.name, language) or self.say("game.bura", language)

    def description(self, language: str) -> str:
        given = self._given(self.config.description, language)
        return given or self.say("documents.description", language)

    def nearest(self, versions: Mapping[str, Value], language: str) -> tuple[str, Value]:
        """The version for a reader of `language`, and the language that it is in."""
        wanted = language, language.partition("-")[0], EVERY_LANGUAGE, self.config.default_language
        found = next(each for each in (*wanted, ENGLISH, *versions) if each in versions)
        return found, versions[found]

    def _given(self, versions: Mapping[str, str], language: str) -> str:
        return self.nearest(versions, language)[1] if versions else ""

    @cached_property
    def _words(self) -> Words:
        return Words(self.catalogues)


def read_site(folder: Path | None) -> Site:
    """Raises `BadSite`, with the faults of every file."""
    if folder is None:
        return Site()
    faults = Faults()
    files = files_in(folder, faults)
    languages = [*dict.fromkeys([*shipped_catalogues(), *files.words])]
    config, pictures = Config(), {}
    with faults.gathered():
        config = read_config(files.config, languages) if files.config else config
    for name, path in files.pictures.items():
        with faults.gathered():
            pictures[name] = read_picture(path)
    pages: dict[str, dict[str, Page]] = {}
    for name in sorted(files.pages, key=lambda name: (name != TERMS, name != "privacy", name)):
        for language, path in files.pages[name].items():
            if language not in languages:
                problem = f"there are no words in {language}. There are in {', '.join(languages)}"
                faults.append(Fault(path, 0, problem))
            with faults.gathered():
                pages.setdefault(name, {})[language] = read_page(path)
    own_words = read_words(files.words, faults)
    faults.raise_any()
    return Site(config, pictures.get("logo"), pictures.get("card-back"), pages, own_words)
