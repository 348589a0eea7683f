"""Picking a language, and formatting its messages. Importing this loads ICU."""

from collections.abc import Mapping
from functools import cache

from bura_words.catalogues import ENGLISH, Catalogue, read_catalogues
from bura_words.message import Message, Value


class MissingText(LookupError):
    pass


class Words:
    def __init__(self, catalogues: Mapping[str, Catalogue]) -> None:
        self._catalogues = catalogues
        self._messages: dict[tuple[str, str], Message] = {}

    def language_for(self, tag: str) -> str:
        """The most specific language that a tag such as "ka-GE" falls under, or else English."""
        if tag in self._catalogues:
            return tag
        wanted = tag.lower().replace("_", "-") + "-"
        fitting = (each for each in self._catalogues if wanted.startswith(each.lower() + "-"))
        return max(fitting, key=len, default=ENGLISH)

    def format(self, text_id: str, tag: str, values: dict[str, Value]) -> str:
        """In English, with English plurals, if the language lacks the text."""
        language = self.language_for(tag)
        if text_id not in self._catalogues[language]:
            language = ENGLISH
        if not (message := self._messages.get((language, text_id))):
            if text_id not in self._catalogues[language]:
                raise MissingText(f"{language} has no {text_id}")
            message = Message(self._catalogues[language][text_id], language)
            self._messages[language, text_id] = message
        return message.format(values)


@cache
def shipped_words() -> Words:
    return Words(read_catalogues())
