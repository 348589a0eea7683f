"""House rules as a record writes them, to and from `Rules`. The server says which there are."""

import reprlib
from collections.abc import Iterable, Mapping

from google.protobuf.descriptor import EnumDescriptor
from grpc import StatusCode

from bura.v1 import game_pb2 as game
from bura.v1 import matchmaker_pb2 as api
from bura.v1 import matchmaker_pb2_grpc
from bura_client.errors import BuraError
from bura_client.link import Link
from bura_client.notation import variant_text

HouseValue = bool | int | str
House = Mapping[str, HouseValue]
"""Such as {"molodka": True, "deck": 36, "draw": "taker-last"}."""

_FIRST_HOUSE_FIELD = game.Rules.NO_RAISES_FIELD_NUMBER + 1


def house_of(rules: game.Rules) -> dict[str, HouseValue]:
    """What differs from the standard game in the `Rules` of a table, a view or an invitation."""
    return {
        field.name: _enum_texts(field.enum_type)[value] if field.enum_type else value
        for field, value in rules.ListFields()
        if field.number >= _FIRST_HOUSE_FIELD
    }


def house_text(house: House) -> str:
    """Such as "molodka, deck=36". Empty for the standard game."""
    return ", ".join(name if value is True else f"{name}={value}" for name, value in house.items())


async def list_house_rules(link: Link) -> api.ListHouseRulesResponse:
    stub = link.matchmaker.stub(matchmaker_pb2_grpc.MatchmakerServiceStub)
    return await link.ask(stub.ListHouseRules, api.ListHouseRulesRequest())


async def with_house(link: Link, rules: game.Rules, house: House | None) -> game.Rules:
    """Raises `BuraError` for an unknown name or value, listing the choices."""
    if not house:
        return rules
    by_name = {rule.name: rule for rule in (await list_house_rules(link)).house_rules}
    message = game.Rules()
    message.CopyFrom(rules)
    for name, value in house.items():
        rule = by_name.get(name.strip().lower().replace("-", "_"))
        if rule is None:
            listed = _choices_in(rules.variant, by_name.values())
            raise _invalid(f"{reprlib.repr(name)} is not a house rule. {listed}")
        choice = _choice_of(rule, value)
        message.MergeFrom(choice.rules)
        if rules.variant not in rule.variants:
            # Only the server knows whether this is the variant's own standard.
            _write_out(message, rule.name, choice.value)
    return message


def _choice_of(rule: api.HouseRule, value: HouseValue) -> api.HouseRuleChoice:
    for choice in rule.choices:
        if choice.value == str(value).strip().lower():
            return choice
    values = " or ".join(choice.value for choice in rule.choices)
    raise _invalid(f"The house rule {rule.name} is {values}, not {reprlib.repr(value)}.")


def _write_out(rules: game.Rules, name: str, text: str) -> None:
    """Sets a field even to its standard value, for which the list has an empty `Rules`."""
    field = rules.DESCRIPTOR.fields_by_name.get(name)
    if field and field.enum_type:
        numbers = {each: number for number, each in _enum_texts(field.enum_type).items()}
        setattr(rules, name, numbers[text])
    elif field and text.isdecimal():
        setattr(rules, name, int(text))


def _enum_texts(enum: EnumDescriptor) -> dict[int, str]:
    """DRAW_ORDER_TAKER_LAST is written taker-last."""
    prefix = enum.values[0].name.removesuffix("UNSPECIFIED")
    return {v.number: v.name.removeprefix(prefix).lower().replace("_", "-") for v in enum.values}


def _choices_in(variant: game.Variant.ValueType, offered: Iterable[api.HouseRule]) -> str:
    listed = ", ".join(
        f"{rule.name}={'|'.join(choice.value for choice in rule.choices)}"
        for rule in offered
        if variant in rule.variants
    )
    return f"The house rules of {variant_text(variant)} are {listed}."


def _invalid(sentence: str) -> BuraError:
    return BuraError("INVALID_TERMS", sentence, StatusCode.INVALID_ARGUMENT)
