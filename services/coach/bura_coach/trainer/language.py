"""Text in each of the trainer's languages."""

from typing import NamedTuple


class Text(NamedTuple):
    en: str
    ka: str

    def say(self, language: str) -> str:
        """Given a language tag, such as "ka-GE". One that it lacks gets English."""
        return self.ka if language[:3].lower() in ("ka", "ka-", "ka_") else self.en

    def filled(self, **values: object) -> "Text":
        """Like `str.format`. A value may itself be a `Text`."""
        return Text._make(
            template.format_map(
                {name: v[index] if isinstance(v, Text) else v for name, v in values.items()}
            )
            for index, template in enumerate(self)
        )

    def then(self, other: "Text") -> "Text":
        return Text(f"{self.en} {other.en}", f"{self.ka} {other.ka}")
