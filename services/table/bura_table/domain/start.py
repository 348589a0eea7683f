"""Where a practice table starts: the hands that were set for it, and how its log keeps them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from bura_rules.deal import Deal
from bura_rules.match import Match
from bura_rules.notation import parse_card, parse_move
from bura_rules.record import Origin, Practice, Record, RecordedHand, RecordedMove
from bura_rules.variants import Rules

MAX_SET_HANDS = 64
"""So that they fit the log's first entry, which has at most 65,535 bytes."""

_ORIGIN_MARKS = {origin: origin.value[0] for origin in Origin}
_ORIGINS = {mark: origin for origin, mark in _ORIGIN_MARKS.items()}
assert len(_ORIGINS) == len(Origin), "Each origin is stored as its first letter."


class PracticeStart(NamedTuple):
    record: Record
    """It has `practice`, and ends in mid-hand."""
    before_deal: Match
    """Before the last set hand: a checkpoint, so that no earlier one is replayed."""

    @property
    def match(self) -> Match:
        return _after(self.before_deal, self.record.hands[-1])

    def encode(self) -> dict[str, Any]:
        record, checkpoint = self
        return {
            "practice": record.practice,
            "opening": [*record.score, record.crawford_played],
            "checkpoint": [*checkpoint.score, checkpoint.crawford_played],
            "hands": list(map(_encode_hand, record.hands)),
        }

    @classmethod
    def decode(cls, stored: dict[str, Any], rules: Rules) -> "PracticeStart":
        hands = [_decode_hand(rules, *hand) for hand in stored["hands"]]
        first, second, played = stored["opening"]
        practice = Practice(*stored["practice"])
        record = Record(rules, hands, (first, second), crawford_played=played, practice=practice)
        first, second, played = stored["checkpoint"]
        return cls(record, Match(rules, (first, second), None, len(hands) - 1, None, played))


def checkpoints(record: Record) -> Iterator[Match]:
    """The match before each deal. Lazy, so that a long record can be spread over the event loop."""
    match = record.opening
    for hand in record.hands:
        played = match.crawford_played or bool(match.hand and match.hand.is_crawford)
        yield match._replace(hand=None, crawford_played=played)
        match = _after(match, hand)


def _after(match: Match, hand: RecordedHand) -> Match:
    match = match.deal(hand.deal)
    for move, _ in hand.moves:
        match = match.play(move)
    return match


def _encode_hand(hand: RecordedHand) -> list[int | str]:
    leader, hands, stock = hand.deal
    deck = [*(card for held in hands for card in sorted(held)), *stock]
    moves = ",".join(f"{_ORIGIN_MARKS[origin]}{move}" for move, origin in hand.moves)
    return [leader, " ".join(map(repr, deck)), moves]


def _decode_hand(rules: Rules, leader: int, deck: str, moves: str) -> RecordedHand:
    deal = Deal.from_deck(rules.variant, leader, list(map(parse_card, deck.split())))
    written = filter(None, moves.split(","))
    return RecordedHand(
        deal, [RecordedMove(parse_move(each[1:]), _ORIGINS[each[0]]) for each in written]
    )
