"""The match record, and writing it as JSON."""

from enum import Enum
from typing import Any, NamedTuple

from bura_rules.deal import Deal
from bura_rules.fair_deal import Seeds
from bura_rules.match import Match, Stop
from bura_rules.moves import Move
from bura_rules.variants import Rules


class Origin(Enum):
    """Who chose a move."""

    PLAYER = "player"
    COMPUTER = "computer"
    FALLBACK = "fallback"
    """A computer seat that got no answer from the coach."""
    TIMEOUT = "timeout"
    STAND_IN = "stand-in"

    __hash__ = object.__hash__  # As for `Verb`.


class RecordedMove(NamedTuple):
    move: Move
    origin: Origin = Origin.PLAYER


class RecordedHand(NamedTuple):
    deal: Deal
    moves: list[RecordedMove]


class Practice(NamedTuple):
    """What was set before a practice table opened, and so was not dealt or played there."""

    set_hands: int
    """Counted from the first. Play started in the last of them."""
    set_moves: int
    """How many that hand had by then."""
    forked_from: str = ""
    """After a take-back, the table that they were played at."""
    given_moves: int = 0
    """How many of the first hand's moves came from a record, and were nobody's choice."""

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"forked_from": self.forked_from or None}


class Record(NamedTuple):
    rules: Rules
    hands: list[RecordedHand]
    score: tuple[int, int] = (0, 0)
    """Before the first recorded hand."""
    stop: Stop | None = None
    seeds: Seeds | None = None
    crawford_played: bool = False
    """Before the first recorded hand."""
    practice: Practice | None = None

    @property
    def opening(self) -> Match:
        """The match before its first recorded deal."""
        return Match(self.rules, self.score, crawford_played=self.crawford_played)

    def seeds_of(self, hand_number: int) -> Seeds | None:
        """None for a hand whose cards were set."""
        return None if self.practice and hand_number <= self.practice.set_hands else self.seeds

    def is_given(self, hand_number: int, move_number: int) -> bool:
        return bool(self.practice and hand_number == 1 and move_number <= self.practice.given_moves)

    def as_json(self) -> dict[str, Any]:
        record: dict[str, Any] = {
            "variant": self.rules.variant.name,
            "target": self.rules.target,
            "sukhoi": self.rules.sukhoi,
            "raises": self.rules.raises,
            "score": list(self.score),
            "hands": [hand_as_json(hand) for hand in self.hands],
        }
        if house := self.rules.house.as_json():
            record["house"] = house
        if self.crawford_played:
            record["crawford_played"] = True
        if self.stop:
            record["stopped"] = stop_as_json(self.stop)
        if self.practice:
            record["practice"] = self.practice.as_json()
        if self.seeds:
            # A reader that knows nothing of practice must not check set cards against the seeds.
            record.get("practice", record)["fair_deal"] = {
                "secret_hash": self.seeds.secret_hash.hex(),
                "secret": self.seeds.secret.hex(),
                "client_seeds": [seed.hex() for seed in self.seeds.client_seeds],
            }
        return record


def stop_as_json(stop: Stop) -> dict[str, Any]:
    return {"reason": stop.reason.value, "seat": stop.seat}


def hand_as_json(hand: RecordedHand) -> dict[str, Any]:
    written: dict[str, Any] = {
        "leader": hand.deal.leader,
        "cards": [[repr(card) for card in sorted(cards)] for cards in hand.deal.hands],
        "stock": [repr(card) for card in hand.deal.stock],
        "moves": [str(recorded.move) for recorded in hand.moves],
    }
    server_moves = [
        {"move": number, "by": recorded.origin.value}
        for number, recorded in enumerate(hand.moves, 1)
        if recorded.origin not in (Origin.PLAYER, Origin.COMPUTER)
    ]
    if server_moves:
        written["server_moves"] = server_moves
    return written
