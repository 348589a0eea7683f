"""A seat's view, to and from messages.

`view_to_proto` is the reference: `ViewWriter` is a faster way to the same message.
"""

from collections.abc import Sequence

from bura.v1 import game_pb2
from bura_rules.errors import ImpossibleView
from bura_rules.hand import Call, HandEnd, Outcome
from bura_rules.match import StopReason
from bura_rules.notation import distinct
from bura_rules.sketch import Sketch
from bura_rules.variants import BuraKind
from bura_rules.view import SeenPile, SeenTrick, View
from bura_wire.cards import (
    card_from_proto,
    cards_to_proto,
    move_to_proto,
    seen_play_from_proto,
    seen_play_to_proto,
)
from bura_wire.terms import rules_from_proto, rules_to_proto

BURA_KINDS = {kind: game_pb2.BuraKind.Value(f"BURA_KIND_{kind.name}") for kind in BuraKind}
_MAX_VIEW_BYTES = 16 * 1024
_HAND_ENDS = {end: game_pb2.HandEnd.Value(f"HAND_END_{end.name}") for end in HandEnd}
_MATCH_ENDS = {end: game_pb2.MatchEnd.Value(f"MATCH_END_{end.name}") for end in StopReason}


def view_to_proto(view: View) -> game_pb2.View:
    message = game_pb2.View(
        rules=rules_to_proto(view.rules),
        seat=view.seat,
        score=view.score,
        hand_number=view.hand_number,
        match_result=match_result_to_proto(view) if view.is_over else None,
        crawford_played=view.crawford_played,
    )
    if hand := view.hand:
        is_counted = hand.outcome is not None and hand.outcome.end.counts_piles
        hand_fields = game_pb2.View(
            cards=cards_to_proto(hand.cards),
            legal_moves=[move_to_proto(move) for move in hand.legal_moves],
            seats_to_act=hand.to_act,
            turn=hand.turn,
            hand_sizes=hand.hand_sizes,
            trump_card=cards_to_proto([hand.trump_card])[0],
            trump_drawn_by=hand.trump_drawn_by,
            stock_size=hand.stock_size,
            stake=hand.stakes.stake,
            calls=[game_pb2.Call(**call._asdict()) for call in hand.calls],
            call_unanswered=hand.stakes.unanswered,
            trick=trick_to_proto(hand.trick) if hand.trick.plays else None,
            tricks=[trick_to_proto(trick) for trick in hand.tricks],
            piles=[_pile_to_proto(pile, is_counted) for pile in hand.piles],
            hand_result=hand_result_to_proto(hand.outcome) if hand.outcome else None,
            crawford_hand=hand.is_crawford,
            bura_kind=BURA_KINDS[hand.bura_kind]
            if hand.bura_kind
            else game_pb2.BURA_KIND_UNSPECIFIED,
        )
        message.MergeFrom(hand_fields)
    return message


def hand_result_to_proto(outcome: Outcome) -> game_pb2.HandResult:
    return game_pb2.HandResult(end=_HAND_ENDS[outcome.end], winning_side=outcome.winner)


def match_result_to_proto(view: View) -> game_pb2.MatchResult:
    return game_pb2.MatchResult(
        end=_MATCH_ENDS[view.stop.reason] if view.stop else game_pb2.MATCH_END_SCORE,
        winning_side=view.winner,
        stopped_by=view.stop.seat if view.stop else None,
    )


def view_from_proto(message: game_pb2.View) -> View:
    """For untrusted input: derived fields are recomputed. Raises `RulesError` if impossible."""
    if message.ByteSize() > _MAX_VIEW_BYTES:
        raise ImpossibleView(f"A view has at most {_MAX_VIEW_BYTES:,} bytes.")
    if not message.HasField("seat"):
        raise ImpossibleView("The view must say which seat it belongs to.")
    if not message.HasField("trump_card"):
        raise ImpossibleView("The view has no trump card.")
    tricks = tuple(
        tuple(map(seen_play_from_proto, trick.plays)) for trick in (*message.tricks, message.trick)
    )
    return Sketch(
        rules=rules_from_proto(message.rules),
        seat=message.seat,
        score=score_from_proto(message.score),
        cards=distinct([card_from_proto(card) for card in message.cards]),
        trump_card=card_from_proto(message.trump_card),
        leader=tricks[0][0].seat if tricks[0] else message.turn,
        tricks=tricks,
        calls=tuple(Call(c.seat, c.stake, c.tricks_before, c.plays_before) for c in message.calls),
        call_unanswered=message.call_unanswered,
        crawford_played=message.crawford_played,
    ).completed()


def score_from_proto(score: Sequence[int]) -> tuple[int, int]:
    if len(score) not in (0, 2):
        raise ImpossibleView("The score is two numbers, one for each side.")
    return (score[0], score[1]) if score else (0, 0)


def trick_to_proto(trick: SeenTrick) -> game_pb2.Trick:
    return game_pb2.Trick(
        plays=[seen_play_to_proto(play) for play in trick.plays],
        winning_seat=trick.winner,
        winning_cards=cards_to_proto(trick.winning),
    )


def _pile_to_proto(pile: SeenPile, is_counted: bool) -> game_pb2.Pile:
    return game_pb2.Pile(
        size=len(pile.cards) + pile.unseen,
        unseen_count=pile.unseen,
        seen_points=pile.points,
        counted_cards=cards_to_proto(pile.cards) if is_counted else None,
    )
