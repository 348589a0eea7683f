"""Playing a record through the rules."""

import json
from typing import Any, NamedTuple

from bura_rules.deal import Deal
from bura_rules.errors import IllegalDeal, Malformed, RulesError
from bura_rules.fair_deal import Seeds
from bura_rules.hand import Hand
from bura_rules.json_faults import cause_of_fault
from bura_rules.match import Match, StopReason
from bura_rules.moves import Verb
from bura_rules.notation import check_raise, distinct, parse_card, parse_move
from bura_rules.record import Origin, Record, RecordedHand, RecordedMove, stop_as_json
from bura_rules.record_fields import (
    Fields,
    read_origins,
    read_practice,
    read_rules,
    read_score,
    read_stop,
)


class BadRecord(ValueError):
    """Hands and moves count from 1. Move 0 is the deal, and hand 0 the record as a whole."""

    def __init__(self, hand: int, move: int, message: str) -> None:
        super().__init__(message)
        self.hand = hand
        self.move = move

    def as_json(self) -> dict[str, Any]:
        return {"error": {"hand": self.hand, "move": self.move, "message": str(self)}}


class Replay(NamedTuple):
    record: Record
    match: Match
    """As the record leaves it."""
    hands: list[Hand]

    def as_json(self) -> dict[str, Any]:
        summary: dict[str, Any] = {
            "score": list(self.match.score),
            "winner": self.match.winner,
            "hands": [
                {
                    "end": hand.outcome.end.value if hand.outcome else None,
                    "winner": hand.outcome.winner if hand.outcome else None,
                    "stake": hand.stakes.stake,
                    "points": list(hand.points),
                }
                for hand in self.hands
            ],
            "legal": sorted(map(str, self.match.legal_moves())),
        }
        if self.match.stop:
            summary["stopped"] = stop_as_json(self.match.stop)
        if self.record.practice:
            summary["practice"] = {"set_hands": self.record.practice.set_hands}
        if self.record.seeds:
            summary.get("practice", summary)["fair_deal"] = "verified"
        return summary


class _WrittenHand(NamedTuple):
    """A hand of the right shape, whose cards and moves are still text."""

    leader: int
    cards: list[list[object]]
    stock: list[object]
    moves: list[object]
    origins: dict[int, Origin]


def replay(document: object) -> Replay:
    """Reads a record's parsed JSON and plays it. Raises `BadRecord` at the first fault."""
    try:
        fields = Fields(document, "The record")
        rules = read_rules(fields)
        score, stop = read_score(fields), read_stop(fields, rules)
        practice, seeds = read_practice(fields, rules)
        crawford_played = fields.get("crawford_played", bool, False) and rules.house.crawford
        record = Record(rules, [], score, stop, seeds, crawford_played, practice)
        written = [_read_hand(hand, n) for n, hand in enumerate(fields.get("hands", list), 1)]
        if not written:
            raise Malformed("The record has no hands.")
    except Malformed as error:
        raise BadRecord(0, 0, str(error)) from None

    match = record.opening
    hands = []
    for hand in written:
        match, recorded = _play_hand(match, hand, record.seeds_of(match.hand_number + 1))
        assert match.hand is not None
        hands.append(match.hand)
        record.hands.append(recorded)
    if record.stop:
        if match.is_over:
            raise BadRecord(0, 0, "The record says that it was stopped, but it was played out.")
        if record.stop.reason is StopReason.ABORTED and record.hands[0].moves and not practice:
            raise BadRecord(0, 0, "The record says that it never started, but it has moves.")
        match = match.stopped(record.stop)
    return Replay(record, match, hands)


def replay_json(text: str) -> Replay:
    """As `replay`, but it raises `Malformed`, whose sentence says where the fault is."""
    try:
        return replay(json.loads(text.lstrip("\ufeff")))
    except BadRecord as error:
        where = f"Hand {error.hand}, move {error.move}: " if error.hand else ""
        raise Malformed(f"{where}{error}") from None
    except json.JSONDecodeError as error:
        cause = cause_of_fault(error.doc, error.pos)
        raise Malformed(f"The record is not JSON. {cause}".strip()) from None
    except (ValueError, RecursionError):
        raise Malformed("The record is not JSON.") from None


def _read_hand(value: object, number: int) -> _WrittenHand:
    hand = Fields(value, f"Hand {number}")
    cards = hand.get("cards", list)
    if not all(isinstance(held, list) for held in cards):
        raise hand.wrong("cards", "a list of cards for each seat")
    moves: list[object] = hand.get("moves", list, [])
    origins = read_origins(hand, len(moves))
    return _WrittenHand(hand.get("leader", int), cards, hand.get("stock", list), moves, origins)


def _play_hand(match: Match, hand: _WrittenHand, seeds: Seeds | None) -> tuple[Match, RecordedHand]:
    hand_number, move_number = match.hand_number + 1, 0
    try:
        deal = Deal(
            hand.leader,
            tuple(distinct([parse_card(card) for card in held]) for held in hand.cards),
            tuple(map(parse_card, hand.stock)),
        )
        leader = match.next_leader
        match = match.deal(deal)
        if seeds and deal != seeds.deal(match.rules.amended_variant, hand_number, leader):
            raise IllegalDeal("This is not the deal that the record's seeds give.")
        moves = []
        for move_number, text in enumerate(hand.moves, 1):
            move = parse_move(text)
            match = match.play(move)
            if move.verb is Verb.RAISE and match.hand:
                check_raise(str(text), match.hand.stakes.called)
            moves.append(RecordedMove(move, hand.origins.get(move_number, Origin.PLAYER)))
    except RulesError as error:
        raise BadRecord(hand_number, move_number, str(error)) from None
    return match, RecordedHand(deal, moves)
