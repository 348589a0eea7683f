"""Saying why a record is not JSON, where pasting it has done damage that is hard to see."""

import re
import unicodedata

FENCE = ("```", "~~~")

_FENCE_AHEAD = re.compile(r"(?:[^{]{0,1000}\n)?(?:```|~~~)")
_TYPOGRAPHIC_QUOTES = "“”„‟«»‘’″＂"
_TYPOGRAPHIC = 'It has the typographic quote {} in place of a straight one (").'
_CLOSING_QUOTE = re.compile(f"([{_TYPOGRAPHIC_QUOTES}])[,:\\]}}]")
_LAST_COMMA = re.compile(r",\s*[\]}]")
_NEARBY = 80


def cause_of_fault(text: str, place: int) -> str:
    """A sentence about the character at which JSON's parser stopped, or nothing."""
    found = text[place : place + 1]
    if _FENCE_AHEAD.match(text, place):
        return "It is in a Markdown fence: keep only what lies between the lines of ```."
    if not found or found in " \t\r\n":
        return ""
    if found in _TYPOGRAPHIC_QUOTES:
        return _TYPOGRAPHIC.format(found)
    if found == "'":
        return "It has a single quote (') in place of a double one (\")."
    if found == "`":
        return "It is in Markdown's backticks: remove them."
    if text.startswith(("//", "/*", "#"), place):
        return "It has a comment, which JSON does not allow."
    if found in ",]}" and _LAST_COMMA.search(text, max(0, place - _NEARBY), place + _NEARBY):
        return "It has a comma before a closing bracket, which JSON does not allow."
    name = f"{unicodedata.name(found, '').lower()} (U+{ord(found):04X})"
    if unicodedata.category(found) in ("Zs", "Zl", "Zp"):
        return f"It has a {name}: replace each with an ordinary space."
    if unicodedata.category(found) == "Cf":
        return f"It has an invisible {name}: remove it."
    # After a closing quote that is not straight, the parser reads on to the next that is.
    closing = _CLOSING_QUOTE.search(text, max(0, place - _NEARBY), place + _NEARBY)
    return _TYPOGRAPHIC.format(closing[1]) if closing else ""
