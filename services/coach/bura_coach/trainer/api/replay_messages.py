"""A record's positions, as messages."""

from bura.v1 import replay_pb2 as api
from bura_coach.trainer.api.events import OpenViewer, event_to
from bura_rules.match import Match
from bura_rules.record import Origin
from bura_rules.replay import Replay
from bura_rules.view import Viewer, view_of
from bura_wire.cards import cards_to_proto
from bura_wire.terms import rules_to_proto
from bura_wire.views import hand_result_to_proto, match_result_to_proto


def replay_message(
    replayed: Replay, hand: int, seat: int, is_open: bool, computers: set[int]
) -> api.GetReplayResponse:
    final = view_of(replayed.match, seat)
    message = api.GetReplayResponse(
        rules=rules_to_proto(final.rules),
        seat=seat,
        result=match_result_to_proto(final) if final.is_over else None,
    )
    viewer, match = (OpenViewer if is_open else Viewer)(seat), replayed.record.opening
    for number, recorded in enumerate(replayed.record.hands, 1):
        match = match.deal(recorded.deal)
        if number == hand:
            message.positions.append(_position(match, 0, Origin.PLAYER, viewer))
        for count, (move, origin) in enumerate(recorded.moves, 1):
            match = match.play(move)
            if number == hand:
                is_computer = origin is Origin.PLAYER and move.seat in computers
                chooser = Origin.COMPUTER if is_computer else origin
                message.positions.append(_position(match, count, chooser, viewer))
        message.hands.append(_outline(match, len(recorded.moves)))
    return message


def _outline(match: Match, move_count: int) -> api.ReplayHand:
    assert match.hand is not None
    return api.ReplayHand(
        number=match.hand_number,
        move_count=move_count,
        result=hand_result_to_proto(match.hand.outcome) if match.hand.outcome else None,
        stake=match.hand.stakes.stake,
        score=match.score,
    )


def _position(match: Match, moves: int, origin: Origin, viewer: Viewer) -> api.ReplayPosition:
    assert match.hand is not None
    event = event_to(viewer.view_of(match), origin)
    position = api.ReplayPosition(hand=match.hand_number, move=moves, event=event)
    if isinstance(viewer, OpenViewer):
        position.held.extend(api.HeldCards(cards=cards_to_proto(each)) for each in match.hand.held)
        position.stock.extend(cards_to_proto([card])[0] for card in match.hand.stock)
    return position
