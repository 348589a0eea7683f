"""The terms of a match, to and from messages."""

from bura.v1 import game_pb2, table_pb2
from bura_rules.errors import Malformed
from bura_rules.house import STANDARD
from bura_rules.levels import Level
from bura_rules.variants import RATED_TARGETS, TARGET_RANGE, VARIANTS, Rules, Variant
from bura_wire.house import house_from_proto, house_to_proto

TURN_MS = range(1_000, 600_001)
RESERVE_MS = range(1_800_001)
COMPUTER_PACE_MS = range(10_001)

_VARIANT_NUMBERS = {
    name: game_pb2.Variant.Value("VARIANT_" + name.upper().replace("-", "_")) for name in VARIANTS
}
_VARIANTS = {number: VARIANTS[name] for name, number in _VARIANT_NUMBERS.items()}
_LEVEL_NUMBERS = {level: game_pb2.Level.Value(f"LEVEL_{level.name}") for level in Level}
_LEVELS = {number: level for level, number in _LEVEL_NUMBERS.items()}


def level_to_proto(level: Level) -> game_pb2.Level.ValueType:
    return _LEVEL_NUMBERS[level]


def level_from_proto(number: game_pb2.Level.ValueType) -> Level:
    level = _LEVELS.get(number or game_pb2.LEVEL_NORMAL)
    if level is None:
        raise Malformed("The computer's level is easy, normal or strong.")
    return level


def variant_to_proto(variant: Variant) -> game_pb2.Variant.ValueType:
    return _VARIANT_NUMBERS[variant.name]


def is_standard(rules: Rules) -> bool:
    """Whether they have no house rule, and a target that a rated match may have."""
    return rules.house == STANDARD and rules.target in RATED_TARGETS


def rules_to_proto(rules: Rules) -> game_pb2.Rules:
    message = game_pb2.Rules(
        variant=variant_to_proto(rules.variant),
        target=rules.target,
        sukhoi=rules.sukhoi,
        no_raises=not rules.raises,
    )
    message.MergeFrom(house_to_proto(rules.house))
    return message


def rules_from_proto(message: game_pb2.Rules) -> Rules:
    variant = _VARIANTS.get(message.variant)
    if variant is None:
        raise Malformed(f"Choose a variant: {', '.join(VARIANTS)}.")
    target = message.target or 11
    if target not in TARGET_RANGE:
        low, high = TARGET_RANGE[0], TARGET_RANGE[-1]
        raise Malformed(f"A match is played to a target from {low} to {high}, not {target}.")
    house = house_from_proto(message, variant)
    return Rules(variant, target, message.sukhoi, not message.no_raises, house)


def check_clock(clock: game_pb2.Clock) -> None:
    _check_range("A turn", clock.turn_ms, TURN_MS)
    _check_range("The reserve", clock.reserve_ms, RESERVE_MS)


def check_computer_pace(pace_ms: int) -> None:
    _check_range("The computer's pace", pace_ms, COMPUTER_PACE_MS)


def _check_range(what: str, ms: int, allowed: range) -> None:
    if ms not in allowed:
        low, high, given = (value / 1000 for value in (allowed[0], allowed[-1], ms))
        raise Malformed(f"{what} must be from {low:g} to {high:g} seconds, not {given:g}.")


def tournament_to_proto(id_and_name: tuple[str, str]) -> table_pb2.TableTournament:
    return table_pb2.TableTournament(id=id_and_name[0], name=id_and_name[1])
