"""A table's immutable configuration, fixed when it opens."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from bura.v1 import account_pb2
from bura_rules.errors import Malformed
from bura_rules.house import house_of
from bura_rules.levels import Level
from bura_rules.record import Practice
from bura_rules.variants import VARIANTS, Rules, side_of
from bura_serving.calls.limits import RATED_SEATS_TRUSTED_SECONDS
from bura_serving.refusals import Reason, Refused
from bura_table.domain.start import PracticeStart

FORMAT = 2
"""Of a table's log, wherever it is kept. Whatever reads format N must read every earlier one."""


class UnknownFormat(Refused):
    """Not damage: a later release wrote the table, so it must be left as it is."""

    def __init__(self, what: str) -> None:
        sentence = f"This server is too old for that table, which has {what}."
        super().__init__(Reason.NEWER_FORMAT, sentence)


class Participant(NamedTuple):
    account_id: str
    """Empty for the computer."""
    name: str
    kind: account_pb2.AccountKind.ValueType = account_pb2.ACCOUNT_KIND_UNSPECIFIED
    rating: int = 0


class Clock(NamedTuple):
    turn_ms: int
    reserve_ms: int


class Setup(NamedTuple):
    table_id: str
    rules: Rules
    players: tuple[Participant, ...]
    clock: Clock | None
    computer_pace_ms: int
    computer_level: Level
    secret: bytes
    opened_at: int
    """On the shard's clock."""
    opened_on: str
    """The date and time, in ISO 8601."""
    rated: bool = False
    public: bool = False
    start: PracticeStart | None = None
    """Set at a practice table."""
    tournament: tuple[str, str] | None = None
    """The id and name of the one that opened it."""

    @property
    def secret_hash(self) -> str:
        return hashlib.sha256(self.secret).hexdigest()

    @property
    def is_load_test(self) -> bool:
        return any(player.kind == account_pb2.ACCOUNT_KIND_LOAD_TEST for player in self.players)

    @property
    def practice(self) -> Practice | None:
        return self.start.record.practice if self.start else None

    @property
    def hands_before(self) -> int:
        """Those of the match that come before the log's first deal."""
        return self.start.before_deal.hand_number if self.start else 0

    @property
    def earliest_deal_at(self) -> int:
        """By then every coach knows that its players may get no help, or helps nobody."""
        forbids_help = self.rated or self.tournament is not None
        return self.opened_at + forbids_help * round(RATED_SEATS_TRUSTED_SECONDS * 1000)

    @property
    def may_allow_claims(self) -> bool:
        """The computer claims nothing, so each side needs a person."""
        sides = {side_of(seat) for seat, player in enumerate(self.players) if player.account_id}
        return not self.clock and len(sides) > 1

    @property
    def account_ids(self) -> list[str]:
        """Those of its people."""
        return [player.account_id for player in self.players if player.account_id]

    def is_person(self, seat: int) -> bool:
        return bool(self.players[seat].account_id)

    def seat_of(self, account_id: str) -> int | None:
        return next((s for s, p in enumerate(self.players) if p.account_id == account_id), None)

    def encode(self) -> bytes:
        stored = self._asdict() | {
            "format": FORMAT,
            "rules": _encode_rules(self.rules),
            "computer_level": self.computer_level.value,
            "secret": self.secret.hex(),
        }
        del stored["start"]
        if not self.tournament:
            del stored["tournament"]
        if self.start:
            stored["start"] = self.start.encode()
        return _as_json(stored)

    @classmethod
    def decode(cls, data: bytes) -> "Setup":
        stored = json.loads(data)
        check_format(data)
        del stored["format"]
        stored["rules"] = _decode_rules(stored["rules"])
        stored["players"] = tuple(Participant(*player) for player in stored["players"])
        stored["clock"] = stored["clock"] and Clock(*stored["clock"])
        stored["computer_level"] = Level(stored["computer_level"])
        stored["secret"] = bytes.fromhex(stored["secret"])
        if "start" in stored:
            stored["start"] = PracticeStart.decode(stored["start"], stored["rules"])
        if "tournament" in stored:
            stored["tournament"] = tuple(stored["tournament"])
        return cls(**stored)


def check_format(encoded: bytes) -> None:
    """Raises `UnknownFormat` if it names a later format, and nothing for any other flaw."""
    with suppress(ValueError, LookupError, TypeError):
        if (version := json.loads(encoded)["format"]) > FORMAT:
            raise UnknownFormat(f"format {version}")


def renamed(encoded: bytes, name_of: Callable[[int, str], str | None]) -> bytes:
    """An encoded setup, with the names that `name_of` gives for a seat and its account id.

    All else stays byte for byte, so putting the names back restores the log's positions.
    """
    stored = json.loads(encoded)
    for seat, player in enumerate(stored["players"]):
        if (name := name_of(seat, player[0])) is not None:
            player[1] = name
    return _as_json(stored)


def _as_json(stored: dict[str, Any]) -> bytes:
    return json.dumps(stored, separators=(",", ":"), ensure_ascii=False).encode()


def _encode_rules(rules: Rules) -> dict[str, Any]:
    stored = rules._asdict() | {"variant": rules.variant.name, "house": rules.house.as_json()}
    if not stored["house"]:
        del stored["house"]
    return stored


def _decode_rules(stored: dict[str, Any]) -> Rules:
    variant = VARIANTS[stored["variant"]]
    try:
        house = house_of(variant, stored.get("house", {}))
    except Malformed as error:
        raise UnknownFormat(f"a new house rule ({error})") from None
    return Rules(variant, stored["target"], stored["sukhoi"], stored["raises"], house)
