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


@cache
def _words() -> "Words":
    from bura_words.words import shipped_words  # Late, so that only what says a text loads ICU.

    return shipped_words()
