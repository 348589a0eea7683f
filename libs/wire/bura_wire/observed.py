"""A hand played with real cards, from a request and into its answer."""

from collections.abc import Iterable

from bura.v1 import coach_pb2 as api
from bura.v1 import game_pb2
from bura_rules.cards import Cards
from bura_rules.errors import ImpossibleView
from bura_rules.moves import Move
from bura_rules.next_hands import next_hands
from bura_rules.observed import MAX_MOVES, Inferred, Observed, named_once
from bura_rules.possible_moves import drawable_cards, possible_moves
from bura_rules.variants import Rules
from bura_rules.view import SeenPlay
from bura_wire.cards import card_from_proto, cards_to_proto, move_to_proto, verb_from_proto
from bura_wire.views import score_from_proto, view_to_proto


def observed_from_proto(request: api.AdviseFromMovesRequest, rules: Rules) -> Observed:
    """Raises `RulesError`."""
    if not request.HasField("trump_card"):
        raise ImpossibleView("Give the face-up trump card.")
    return Observed(
        rules=rules,
        seat=request.seat,
        cards=_distinct(request.cards),
        trump_card=card_from_proto(request.trump_card),
        moves=tuple(
            SeenPlay(m.seat, verb_from_proto(m.verb), _distinct(m.cards, number), m.unseen_count)
            for number, m in enumerate(request.moves[: MAX_MOVES + 1], 1)  # Enough to refuse.
        ),
        score=score_from_proto(request.score),
        leader=request.leader if request.HasField("leader") else None,
        crawford_played=request.crawford_played,
    )


def inferred_to_proto(observed: Observed, inferred: Inferred) -> api.AdviseFromMovesResponse:
    """All but the advice."""
    return api.AdviseFromMovesResponse(
        view=view_to_proto(inferred.view),
        cards_missing=inferred.cards_missing,
        drawable_cards=cards_to_proto(drawable_cards(inferred)),
        next_hands=[
            api.NextHand(
                winning_side=each.winner,
                score=each.score,
                leader=each.leader,
                crawford_played=each.crawford_played,
                match_over=each.is_match_over,
            )
            for each in next_hands(observed, inferred)
        ],
        possible_moves=[
            api.PossibleMove(
                seat=each.seat,
                verb=move_to_proto(Move(each.seat, each.verb)).verb,
                min_cards=each.min_cards,
                max_cards=each.max_cards,
                face_down=each.face_down,
                one_suit=each.one_suit,
                cards=cards_to_proto(each.cards),
            )
            for each in possible_moves(inferred)
        ],
    )


def fault_metadata(error: ImpossibleView) -> dict[str, str]:
    facts = {
        "fault": error.fault.name,
        "cards": " ".join(map(repr, error.cards)),
        "move": str(error.move_number or ""),
    }
    return {key: value for key, value in facts.items() if value}


def _distinct(messages: Iterable[game_pb2.Card], move_number: int = 0) -> Cards:
    return named_once(map(card_from_proto, messages), move_number)
