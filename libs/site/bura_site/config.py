"""site.toml"""

import difflib
import re
import tomllib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from bura_rules.errors import RulesError
from bura_rules.house import parse_house, text_of
from bura_rules.variants import SUKHOI_SCORE, TARGET_RANGE, THREE_CARD, VARIANTS
from bura_site.colours import accent_shades, check_together, felt_shades
from bura_site.faults import BadSite, Fault, unparsed
from bura_site.files import language_tag, read_text
from bura_words.catalogues import ENGLISH

MAX_KB = 16
FELT, ACCENT = "#1a5e42", "#f0c869"

EVERY_LANGUAGE = "*"
_EMAIL = re.compile(r"[\w.+-]+@[\w-]+(\.[\w-]+)+")
_LINK = re.compile(r"https?://[^\s/?#@]+([/?#]\S*)?")


def _tag(text: str, known: ValidationInfo) -> str:
    if (tag := language_tag(text)) not in (languages := known.context or ()):
        raise ValueError(f"there are no words in {text!r}. There are in {', '.join(languages)}")
    return str(tag)


def _tag_or_all(text: str, known: ValidationInfo) -> str:
    return text if text == EVERY_LANGUAGE else _tag(text, known)


def _by_language(given: object) -> object:
    return given if isinstance(given, dict) else {EVERY_LANGUAGE: given}


Language = Annotated[str, AfterValidator(_tag)]
_Key = Annotated[str, AfterValidator(_tag_or_all)]
_Name = Annotated[str, StringConstraints(min_length=1, max_length=30)]
_Description = Annotated[str, StringConstraints(min_length=1, max_length=300)]


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, str_strip_whitespace=True)


class Colours(_Table):
    felt: str | None = None
    accent: str | None = None

    @property
    def shades(self) -> dict[str, str]:
        """By CSS property. Those of a colour that is not given stay as they are."""
        felt = felt_shades(self.felt) if self.felt else {}
        return felt | (accent_shades(self.accent) if self.accent else {})

    @field_validator("felt", "accent")
    @classmethod
    def _is_readable(cls, colour: str, field: ValidationInfo) -> str:
        (felt_shades if field.field_name == "felt" else accent_shades)(colour)
        return colour

    @model_validator(mode="after")
    def _go_together(self) -> Self:
        if self.felt or self.accent:
            check_together(self.felt or FELT, self.accent or ACCENT)
        return self


class Match(_Table):
    """What a first visit finds chosen."""

    variant: str = THREE_CARD.name
    target: int = Field(default=11, ge=TARGET_RANGE[0], le=TARGET_RANGE[-1])
    sukhoi: bool = False
    house: list[str] = []
    """As flags write them: "deck=36"."""

    @field_validator("variant")
    @classmethod
    def _is_a_variant(cls, name: str) -> str:
        if name.lower() not in VARIANTS:
            raise ValueError(f"{name!r} is not one of {', '.join(VARIANTS)}")
        return name.lower()

    @field_validator("sukhoi")
    @classmethod
    def _can_happen(cls, sukhoi: bool, earlier: ValidationInfo) -> bool:
        if sukhoi and earlier.data.get("target", TARGET_RANGE[-1]) <= SUKHOI_SCORE:
            raise ValueError(f"it needs a target above {SUKHOI_SCORE}")
        return sukhoi

    @field_validator("house")
    @classmethod
    def _are_house_rules(cls, rules: list[str], earlier: ValidationInfo) -> list[str]:
        if "variant" not in earlier.data:
            return rules
        try:
            house = parse_house(VARIANTS[earlier.data["variant"]], rules)
        except RulesError as error:
            raise ValueError(str(error).removesuffix(".")) from None
        return [f"{name}={text_of(value)}" for name, value in house.as_json().items()]


class Config(_Table):
    name: Annotated[dict[_Key, _Name], BeforeValidator(_by_language)] = {}
    description: Annotated[dict[_Key, _Description], BeforeValidator(_by_language)] = {}
    contact: str = Field(default="", max_length=200)
    address: str = Field(default="", max_length=200)
    languages: list[Language] = []
    language: Language | None = None
    terms_version: str = Field(default="", max_length=40)
    colours: Colours = Colours()
    match: Match = Match()

    @property
    def default_language(self) -> str:
        return self.language or next(iter(self.languages), ENGLISH)

    @property
    def contact_link(self) -> str:
        return f"mailto:{self.contact}" if _EMAIL.fullmatch(self.contact) else self.contact

    @field_validator("contact")
    @classmethod
    def _can_be_reached(cls, contact: str) -> str:
        if contact and not (_EMAIL.fullmatch(contact) or _LINK.fullmatch(contact)):
            raise ValueError(f"{contact!r} is neither an email address nor an https:// link")
        return contact

    @field_validator("address")
    @classmethod
    def _is_a_link(cls, address: str) -> str:
        if address and (not _LINK.fullmatch(address) or {"?", "#"} & {*address}):
            raise ValueError(f"{address!r} is not an address such as https://bura.example.com")
        return address.rstrip("/")

    @field_validator("language")
    @classmethod
    def _is_offered(cls, language: str, earlier: ValidationInfo) -> str:
        if (offered := earlier.data.get("languages")) and language not in offered:
            raise ValueError(f"{language} is not among `languages`")
        return language

    @field_validator("terms_version")
    @classmethod
    def _is_plain(cls, version: str) -> str:
        if not re.fullmatch(r"[A-Za-z0-9._-]*", version):
            raise ValueError("it may have only Latin letters, digits, dots, hyphens and _")
        return version


def read_config(path: Path, languages: Iterable[str]) -> Config:
    text = read_text(path, MAX_KB)
    try:
        return Config.model_validate(tomllib.loads(text), context=tuple(languages))
    except tomllib.TOMLDecodeError as error:
        problem, _, place = str(error).rpartition(" (at ")
        found = re.match(r"line (\d+)", place)
        line = int(found[1]) if found else text.rstrip("\n").count("\n") + 1
        advice = 'Text goes in straight quotes, as in name = "Bura"'
        raise unparsed(path, text, line, f"this is not TOML: {problem}", advice) from None
    except ValidationError as errors:
        faults = (Fault(path, _line_of(e["loc"], text), _problem(e)) for e in errors.errors())
        raise BadSite(faults) from None


def _problem(error: ErrorDetails) -> str:
    keys = [key for key in error["loc"] if isinstance(key, str) and key not in ("*", "[key]")]
    if error["type"] == "extra_forbidden":
        return f"{'.'.join(keys)} is not a setting{_hint_for(keys)}"
    problem = re.sub(r"^Value error, ", "", error["msg"])
    problem = re.sub(r"^(Input|String) should", "it should", problem)
    if error["type"] == "string_type":
        problem = "it should be text, in quotes"
    elif error["type"] in ("int_type", "bool_type"):
        problem += ", with no quotes"
    elif error["type"] == "model_type":
        problem = f"it should be a section that starts with [{keys[-1]}]"
    return f"{'.'.join(keys)}: {problem}"


def _hint_for(keys: Sequence[str]) -> str:
    if len(keys) > 1 and keys[-1] in Config.model_fields:
        return f". Move {keys[-1]} above the first [section]"
    known = [*Config.model_fields]
    for section, table in (("colours", Colours), ("match", Match)):
        if keys[-1] in table.model_fields:
            return f". Move {keys[-1]} under [{section}]"
        known += table.model_fields
    return "".join(
        f". Is it {each}?" for each in difflib.get_close_matches(keys[-1].lower(), known, 1)
    )


def _line_of(location: Sequence[str | int], text: str) -> int:
    """tomllib keeps no positions, so this finds the first lines that get furthest to the key."""
    lines, best, deepest = text.split("\n"), 0, 0
    start = 1
    for count in range(1, len(lines) + 1):
        with suppress(tomllib.TOMLDecodeError):  # A value of several lines is not whole yet.
            depth = _depth_reached(tomllib.loads("\n".join(lines[:count])), location)
            if depth > deepest:
                best, deepest = start, depth
            start = count + 1
    return best


def _depth_reached(table: Any, location: Sequence[str | int]) -> int:
    if location and isinstance(table, dict) and location[0] in table:
        return 1 + _depth_reached(table[location[0]], location[1:])
    return 0
