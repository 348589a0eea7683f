"""House rules: each is defined here, once. Records, flags, storage and the API read this list."""

import json
import reprlib
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, get_args, get_type_hints

from bura_rules.errors import Malformed

if TYPE_CHECKING:
    from bura_rules.variants import Variant

HouseValue = bool | int | str


class _About(NamedTuple):
    description: str
    only_in: tuple[str, ...] = ()
    standard_in: Callable[["Variant"], HouseValue] | None = None
    """For a rule on which the variants themselves differ."""


class House(NamedTuple):
    """A table's choices. The defaults are the standard game. `house_of` checks what it is given."""

    molodka: Annotated[bool, _About("A full hand of any one suit wins, as a bura does.")] = False
    three_aces: Annotated[
        bool, _About("A hand of three aces wins, as a bura does.", ("three-card",))
    ] = False
    malyutka: Annotated[
        Literal["over-a-lead", "lead-only"],
        _About("A full hand of one plain suit may be led, but not laid over another's lead."),
    ] = "over-a-lead"
    draw: Annotated[
        Literal["taker-first", "taker-last"],
        _About("The taker of a trick draws last, and so gets the face-up trump."),
    ] = "taker-first"
    deck: Annotated[
        Literal[20, 36],
        _About("The sixes to nines are in.", ("three-card",), lambda variant: len(variant.deck)),
    ] = 20
    throws: Annotated[
        Literal["open", "closed"],
        _About(
            "Thrown cards go face down, until the piles are counted.",
            ("five-card",),
            lambda variant: "closed" if variant.hides_throws else "open",
        ),
    ] = "open"
    next_lead: Annotated[
        Literal["loser", "winner"], _About("The side that won a hand leads the next.")
    ] = "loser"
    crawford: Annotated[
        bool, _About("Nobody may raise in the first hand dealt with a side one point short.")
    ] = False

    def as_json(self) -> dict[str, HouseValue]:
        """Only what differs from the standard game."""
        defaults = self._field_defaults
        return {name: value for name, value in self._asdict().items() if value != defaults[name]}


STANDARD = House()


class HouseRule(NamedTuple):
    name: str
    values: tuple[HouseValue, ...]
    default: HouseValue
    about: _About

    @property
    def description(self) -> str:
        """What changes when it is chosen."""
        return self.about.description

    def is_taken_by(self, variant: "Variant") -> bool:
        return not self.about.only_in or variant.name in self.about.only_in

    def standard_in(self, variant: "Variant") -> HouseValue:
        return self.about.standard_in(variant) if self.about.standard_in else self.default


def _rules_of_house() -> dict[str, HouseRule]:
    rules = {}
    for name, hint in get_type_hints(House, include_extras=True).items():
        kind, about = get_args(hint)
        values = (False, True) if kind is bool else get_args(kind)
        rules[name] = HouseRule(name, values, House._field_defaults[name], about)
    return rules


HOUSE_RULES = _rules_of_house()


def text_of(value: HouseValue) -> str:
    """As a flag writes it: true, 36 or taker-last."""
    return value if isinstance(value, str) else json.dumps(value)


def house_of(variant: "Variant", choices: Mapping[str, object]) -> House:
    """From a record's names and values. Raises `Malformed`, listing the choices."""
    return _house(variant, choices.items(), _is_value)


def parse_house(variant: "Variant", texts: Iterable[str]) -> House:
    """From texts such as "draw=taker-last"."""
    return _house(variant, [text.partition("=")[::2] for text in texts], _is_text_of_value)


def choices_in(variant: "Variant") -> str:
    """For an error message."""
    taken = [rule for rule in HOUSE_RULES.values() if rule.is_taken_by(variant)]
    listed = ", ".join(f"{rule.name}={'|'.join(map(text_of, rule.values))}" for rule in taken)
    return f"The house rules of {variant.name} are {listed}."


def _house(
    variant: "Variant",
    choices: Iterable[tuple[str, object]],
    matches: Callable[[object, HouseValue], bool],
) -> House:
    chosen: dict[str, Any] = {}
    for name, given in choices:
        rule = HOUSE_RULES.get(name.strip().lower().replace("-", "_"))
        if rule is None:
            raise Malformed(f"{reprlib.repr(name)} is not a house rule. {choices_in(variant)}")
        value = next((value for value in rule.values if matches(given, value)), None)
        if value is None:
            values = " or ".join(map(text_of, rule.values))
            raise Malformed(f"The house rule {rule.name} is {values}, not {reprlib.repr(given)}.")
        if chosen.setdefault(rule.name, value) != value:
            raise Malformed(f"The house rule {rule.name} is given two values.")
        if value != rule.standard_in(variant) and not rule.is_taken_by(variant):
            raise Malformed(
                f"{variant.name} does not take {rule.name}={text_of(value)}. {choices_in(variant)}"
            )
    return House(**{n: v for n, v in chosen.items() if HOUSE_RULES[n].is_taken_by(variant)})


def _is_value(given: object, value: HouseValue) -> bool:
    return type(given) is type(value) and _is_text_of_value(given, value)


def _is_text_of_value(given: object, value: HouseValue) -> bool:
    return str(given).strip().lower() == text_of(value)
