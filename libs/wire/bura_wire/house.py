"""House rules, to and from messages. Each is the field of `Rules` that has its name."""

from google.protobuf.unknown_fields import UnknownFieldSet

from bura.v1 import game_pb2
from bura_rules.errors import Malformed
from bura_rules.house import HOUSE_RULES, House, HouseValue, choices_in, house_of
from bura_rules.variants import Variant


def _sent_as(name: str, value: HouseValue) -> int:
    """The value taker-last is the enum's DRAW_ORDER_TAKER_LAST. Others are sent as they are."""
    if not isinstance(value, str):
        return value
    enum = game_pb2.Rules.DESCRIPTOR.fields_by_name[name].enum_type
    assert enum is not None
    prefix = enum.values[0].name.removesuffix("UNSPECIFIED")
    return enum.values_by_name[prefix + value.upper().replace("-", "_")].number


_VALUES = {
    name: {_sent_as(name, value): value for value in rule.values}
    for name, rule in HOUSE_RULES.items()
}


def house_to_proto(house: House) -> game_pb2.Rules:
    """With only what differs from the standard game."""
    message = game_pb2.Rules()
    for name, value in house.as_json().items():
        setattr(message, name, _sent_as(name, value))
    return message


def house_from_proto(message: game_pb2.Rules, variant: Variant) -> House:
    if len(UnknownFieldSet(message)):  # Ignored, it would give a game that was not asked for.
        raise Malformed(f"This server does not know one of those rules. {choices_in(variant)}")
    sent = {field.name: value for field, value in message.ListFields() if field.name in _VALUES}
    return house_of(variant, {name: _VALUES[name].get(sent[name], sent[name]) for name in sent})
