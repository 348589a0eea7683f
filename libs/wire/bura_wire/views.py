"""A seat's view, from a message that anyone may have made."""

from bura.v1 import game_pb2
from bura_rules.errors import ImpossibleView
from bura_rules.hand import Call
from bura_rules.notation import distinct
from bura_rules.sketch import Sketch
from bura_rules.view import View
from bura_wire.cards import (
    card_from_proto,
    seen_play_from_proto,
)
from bura_wire.terms import rules_from_proto


def view_from_proto(message: game_pb2.View) -> View:
    """Trusts none of what can be worked out. Raises a `RulesError` if the view cannot be true."""
    if not message.HasField("seat"):
        raise ImpossibleView("The view must say which seat it belongs to.")
    if not message.HasField("trump_card"):
        raise ImpossibleView("The view has no trump card.")
    if len(message.score) not in (0, 2):
        raise ImpossibleView("The score is two numbers, one for each side.")
    tricks = tuple(
        tuple(map(seen_play_from_proto, trick.plays)) for trick in (*message.tricks, message.trick)
    )
    return Sketch(
        rules=rules_from_proto(message.rules),
        seat=message.seat,
        score=(message.score[0], message.score[1]) if message.score else (0, 0),
        cards=distinct([card_from_proto(card) for card in message.cards]),
        trump_card=card_from_proto(message.trump_card),
        leader=tricks[0][0].seat if tricks[0] else message.turn,
        tricks=tricks,
        calls=tuple(Call(c.seat, c.stake, c.tricks_before, c.plays_before) for c in message.calls),
        call_unanswered=message.call_unanswered,
    ).completed()
