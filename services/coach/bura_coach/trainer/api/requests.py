"""Reading the fields that several of the trainer's requests have."""

from collections.abc import Mapping
from typing import TypeVar

from bura.v1 import game_pb2
from bura_rules.errors import Malformed
from bura_rules.moves import Move
from bura_rules.variants import VARIANTS
from bura_serving.refusals import Reason, Refused
from bura_wire.cards import move_from_proto
from bura_wire.terms import variant_to_proto

T = TypeVar("T")

_VARIANTS = {name: variant_to_proto(variant) for name, variant in VARIANTS.items()}


def move_of(message: game_pb2.Move, seat: int) -> Move:
    try:
        return move_from_proto(message, seat)
    except Malformed as error:
        raise Refused(Reason.MALFORMED_MOVE, str(error)) from None


def chosen(what: str, given: object, sent_as: Mapping[T, object]) -> T | None:
    """None for a field that is unset."""
    found = next((each for each, sent in sent_as.items() if sent == given), None)
    if given and found is None:
        raise Refused(Reason.MALFORMED_REQUEST, f"There is no such {what}.")
    return found


def variant_named(given: game_pb2.Variant.ValueType) -> str | None:
    return chosen("variant", given, _VARIANTS)
