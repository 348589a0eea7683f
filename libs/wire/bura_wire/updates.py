"""A table's update, as the view that the rules would give its seat."""

from bura.v1 import table_pb2
from bura_rules.cards import NO_CARDS
from bura_rules.view import HandView, SeenDraw, View
from bura_wire.cards import card_from_proto, seen_play_from_proto
from bura_wire.views import view_from_proto


def view_from_update(update: table_pb2.Update) -> View:
    """For an event or a snapshot of a hand in progress. Raises `RulesError` if it is impossible.

    An event gives exactly `view_of`. A snapshot does not say which cards the seat drew last, so
    its draw names only those that are certain. Nor does it say which of two partners has just
    accepted a call, so `last_move` names the first.
    """
    message = update.event.view if update.HasField("event") else update.snapshot.view
    view = view_from_proto(message)
    assert view.hand is not None
    if update.event.HasField("move_made"):
        made = update.event.move_made
        hand = view.hand._replace(
            last_move=seen_play_from_proto(made.move), draws=tuple(map(_draw, made.draws))
        )
    else:
        draws = tuple(_certain(draw, view.hand, message.seat) for draw in view.hand.draws)
        hand = view.hand._replace(draws=draws)
    return view._replace(hand=hand, hand_number=message.hand_number)


def _draw(message: table_pb2.Draw) -> SeenDraw:
    return SeenDraw(message.seat, message.count, frozenset(map(card_from_proto, message.cards)))


def _certain(draw: SeenDraw, hand: HandView, seat: int) -> SeenDraw:
    """`view_from_proto` makes up the order in which the seat drew its cards."""
    if draw.seat != seat or draw.size == len(hand.cards):
        return draw
    has_trump = hand.trump_drawn_by == seat
    return draw._replace(cards=frozenset([hand.trump_card]) if has_trump else NO_CARDS)
