"""Something to tell a player, before it is known in which language."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bura_words.words import Words


class Text:
    """A message's id, and its arguments. An argument may itself be a `Text`."""

    __slots__ = ("arguments", "id")

    def __init__(self, text_id: str, /, **arguments: "str | int | float | Text") -> None:
        self.id, self.arguments = text_id, arguments

    def say(self, tag: str) -> str:
        """Given a language tag, such as "ka-GE". One with no catalogue gets English."""
        values = {
            name: value.say(tag) if isinstance(value, Text) else value
            for name, value in self.arguments.items()
        }
        return _words().format(self.id, tag, values)


_in_use: "Words | None" = None


def use_words(words: "Words") -> None:
    """For the whole process, in place of those that come with Bura. Call it before serving."""
    global _in_use
    _in_use = words


def _words() -> "Words":
    return _in_use or _shipped_words()


@cache
def _shipped_words() -> "Words":
    from bura_words.words import shipped_words  # Late, so that only what says a text loads ICU.

    return shipped_words()
