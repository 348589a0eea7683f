"""Positions as the events that a table would send."""

from bura.v1 import table_pb2
from bura_rules.match import Match
from bura_rules.moves import Move
from bura_rules.record import Origin
from bura_rules.view import SeenPlay, View, Viewer
from bura_wire.view_writer import ViewWriter
from bura_wire.views import view_to_proto


class OpenViewer(Viewer):
    """For a match that is over: a seat's view, but with no throw or draw hidden."""

    def seen_play(self, play: Move, hides_throws: bool) -> SeenPlay:
        return super().seen_play(play, hides_throws=False)

    def view_of(self, match: Match) -> View:
        view = super().view_of(match)
        assert view.hand is not None
        assert match.hand is not None
        draws = tuple(each._replace(cards=match.hand.drawn[each.seat]) for each in view.hand.draws)
        return view._replace(hand=view.hand._replace(draws=draws))


def event_to(view: View, origin: Origin) -> table_pb2.Event:
    """The deal or the move that led to the view."""
    assert view.hand is not None
    event = table_pb2.Event(view=view_to_proto(view))
    if view.hand.last_move:
        event.move_made.MergeFromString(ViewWriter().last_move(view.hand, origin))
    else:
        event.hand_dealt.leader = view.hand.turn
    return event
