"""Reading the fields of a record's JSON, with errors that say which field is wrong."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeVar

from bura_notation import quoted
from bura_rules.errors import Malformed
from bura_rules.fair_deal import MAX_CLIENT_SEED_BYTES, Seeds
from bura_rules.house import house_of
from bura_rules.match import Stop, StopReason
from bura_rules.record import Origin, Practice
from bura_rules.variants import TARGET_RANGE, VARIANTS, Rules

T = TypeVar("T")

_KINDS = {
    bool: "true or false",
    int: "a whole number",
    str: "text",
    list: "a list",
    dict: "an object",
}


class Fields:
    """A JSON object whose keys are read in any letter case."""

    def __init__(self, value: object, name: str) -> None:
        if not isinstance(value, dict):
            raise Malformed(f"{name} must be a JSON object, not {quoted(value)}.")
        self._name = name
        self._values = {str(key).strip().lower(): item for key, item in value.items()} | value

    def __contains__(self, key: str) -> bool:
        return self._values.get(key) is not None

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        if key not in self._values:
            if default is None:
                raise Malformed(f'{self._name} has no "{key}".')
            return default
        value = self._values[key]
        if type(value) is not kind:
            raise self.wrong(key, _KINDS[kind])
        return value

    def choice(self, key: str, choices: Mapping[str, T]) -> T:
        chosen = choices.get(self.get(key, str).strip().lower())
        if chosen is None:
            raise self.wrong(key, "one of " + ", ".join(choices))
        return chosen

    def wrong(self, key: str, expected: str) -> Malformed:
        found = quoted(self._values.get(key))
        return Malformed(f'{self._name}\'s "{key}" must be {expected}, not {found}.')


def read_rules(record: Fields) -> Rules:
    variant = record.choice("variant", VARIANTS)
    target = record.get("target", int, 11)
    if target not in TARGET_RANGE:
        raise record.wrong("target", f"from {TARGET_RANGE[0]} to {TARGET_RANGE[-1]}")
    sukhoi, raises = record.get("sukhoi", bool, False), record.get("raises", bool, True)
    return Rules(variant, target, sukhoi, raises, house_of(variant, record.get("house", dict, {})))


def read_score(record: Fields) -> tuple[int, int]:
    score: list[Any] = record.get("score", list, [0, 0])
    if len(score) != 2 or any(type(points) is not int or points < 0 for points in score):
        raise record.wrong("score", "two whole numbers, 0 or more")
    return score[0], score[1]


def read_stop(record: Fields, rules: Rules) -> Stop | None:
    if "stopped" not in record:
        return None
    stopped = Fields(record.get("stopped", dict), "The stop")
    reason = stopped.choice("reason", {reason.value: reason for reason in StopReason})
    if not reason.has_loser:
        return Stop(reason)
    seat = stopped.get("seat", int)
    if not 0 <= seat < rules.variant.seats:
        raise stopped.wrong("seat", "a seat at this table")
    return Stop(reason, seat)


def read_practice(record: Fields, rules: Rules) -> tuple[Practice | None, Seeds | None]:
    """The mark of a practice table, if it has one, and the seeds from wherever they are kept."""
    if not _is_practice(record):
        return None, read_seeds(record, rules)
    practice = Fields(record.get("practice", dict), "The practice")
    least = {"set_hands": 1, "set_moves": 0, "given_moves": 0}
    counts = {key: practice.get(key, int, 0) for key in least}
    for key, count in counts.items():
        if count < least[key]:
            raise practice.wrong(key, f"{least[key]} or more")
    forked_from = practice.get("forked_from", str) if "forked_from" in practice else ""
    seeds = read_seeds(practice, rules) or read_seeds(record, rules)
    return Practice(**counts, forked_from=forked_from), seeds


def _is_practice(record: Fields) -> bool:
    """Records have always been free to use the key for something else."""
    with suppress(Malformed):
        return "set_hands" in Fields(record.get("practice", dict), "The practice")
    return False


def read_seeds(record: Fields, rules: Rules) -> Seeds | None:
    if "fair_deal" not in record:
        return None
    fair_deal = Fields(record.get("fair_deal", dict), "The fair deal")
    texts = [fair_deal.get("secret", str), fair_deal.get("secret_hash", str)]
    texts += fair_deal.get("client_seeds", list)
    try:
        secret, secret_hash, *client_seeds = map(bytes.fromhex, texts)
    except (TypeError, ValueError):
        raise Malformed("The fair deal's secret, hash and seeds must be hexadecimal.") from None
    too_long = any(len(seed) > MAX_CLIENT_SEED_BYTES for seed in client_seeds)
    if len(client_seeds) != rules.variant.seats or too_long:
        raise fair_deal.wrong("client_seeds", f"one a seat, of 0 to {MAX_CLIENT_SEED_BYTES} bytes")
    seeds = Seeds(secret, tuple(client_seeds))
    if seeds.secret_hash != secret_hash:
        raise Malformed("The fair deal's secret does not match its published hash.")
    return seeds


def read_origins(hand: Fields, move_count: int) -> dict[int, Origin]:
    """By move number, who made the moves that the server made."""
    origins = {}
    entry: object
    for entry in hand.get("server_moves", list, []):
        server_move = Fields(entry, "A server move")
        number = server_move.get("move", int)
        if not 1 <= number <= move_count:
            raise server_move.wrong("move", "the number of a move in its hand")
        origins[number] = server_move.choice("by", {origin.value: origin for origin in Origin})
    return origins
