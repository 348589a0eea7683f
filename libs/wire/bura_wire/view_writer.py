"""The fast path from a seat's view to a serialized message: it splices memoized parts.

Every move needs one for each seat. Where speed does not matter, use `views.view_to_proto`.
"""

from functools import lru_cache

from bura.v1 import game_pb2 as game
from bura.v1 import table_pb2
from bura_rules.cards import ALL_CARDS, Card, Cards
from bura_rules.hand import Call, Outcome
from bura_rules.moves import Move
from bura_rules.record import Origin
from bura_rules.stakes import Stakes
from bura_rules.variants import Rules
from bura_rules.view import HandView, SeenDraw, SeenPile, SeenPlay, SeenTrick, View
from bura_wire.cards import cards_to_proto, move_to_proto, seen_play_to_proto
from bura_wire.splicing import nesting
from bura_wire.terms import rules_to_proto
from bura_wire.views import BURA_KINDS, hand_result_to_proto, match_result_to_proto

_ORIGINS = {
    origin: table_pb2.MoveMade(
        origin=table_pb2.MoveOrigin.Value(f"MOVE_ORIGIN_{origin.name}")
    ).SerializeToString()
    for origin in Origin
}
_HELD_CARDS = [game.View(cards=[card]).SerializeToString() for card in cards_to_proto(ALL_CARDS)]
_CRAWFORD_PLAYED = game.View(crawford_played=True).SerializeToString()
_CRAWFORD_HAND = game.View(crawford_hand=True).SerializeToString()
_BURA_KINDS = {kind: game.View(bura_kind=n).SerializeToString() for kind, n in BURA_KINDS.items()}

_as_trick = nesting(game.View, "trick")
_as_finished_trick = nesting(game.View, "tricks")
_as_play = nesting(game.Trick, "plays")
_as_move_made = nesting(table_pb2.MoveMade, "move")
_as_trick_taken = nesting(table_pb2.MoveMade, "finished_trick")

_memoized = lru_cache(maxsize=8192)


class ViewWriter:
    """For one seat's views of one match. It caches the finished tricks and the piles."""

    def __init__(self) -> None:
        self._tricks: tuple[SeenTrick, ...] = ()
        self._piles: tuple[SeenPile, SeenPile] | None = None
        self._written_tricks = self._written_last_trick = self._written_piles = b""

    def view(self, view: View) -> bytes:
        """A bura.v1.View."""
        written = _match_fields(view.rules, view.seat, view.score, view.hand_number)
        if view.crawford_played:
            written += _CRAWFORD_PLAYED
        if view.is_over:
            written += game.View(match_result=match_result_to_proto(view)).SerializeToString()
        if not (hand := view.hand):
            return written
        self._update_cache(hand)
        parts = [
            written,
            *map(_HELD_CARDS.__getitem__, sorted(hand.cards)),
            *map(_legal_move, hand.legal_moves),
            _turn(hand.to_act, hand.turn, hand.hand_sizes, hand.stakes, hand.outcome),
            _stock(hand.trump_card, hand.trump_drawn_by, hand.stock_size),
            *map(_call, hand.calls),
            _CRAWFORD_HAND if hand.is_crawford else b"",
            _BURA_KINDS[hand.bura_kind] if hand.bura_kind else b"",
            _as_trick(_trick(hand.trick)) if hand.trick.plays else b"",
            self._written_tricks,
            self._written_piles,
        ]
        return b"".join(parts)

    def last_move(self, hand: HandView, origin: Origin) -> bytes:
        """A bura.v1.MoveMade."""
        assert hand.last_move is not None
        self._update_cache(hand)
        written = _as_move_made(_seen_move(hand.last_move)) + _ORIGINS[origin]
        if not hand.trick.plays and hand.tricks and hand.tricks[-1].plays[-1] == hand.last_move:
            written += _as_trick_taken(self._written_last_trick)
        return written + b"".join(map(_draw, hand.draws))

    def _update_cache(self, hand: HandView) -> None:
        """A new hand or a rollback invalidates it: the cached tricks are no longer a prefix."""
        if hand.tricks is not self._tricks:
            if hand.tricks[: len(self._tricks)] != self._tricks:
                self._tricks, self._written_tricks = (), b""
            for trick in hand.tricks[len(self._tricks) :]:
                self._written_last_trick = _trick(trick)
                self._written_tricks += _as_finished_trick(self._written_last_trick)
            self._tricks = hand.tricks
        if hand.piles is not self._piles:
            is_counted = hand.outcome is not None and hand.outcome.end.counts_piles
            self._piles = hand.piles
            self._written_piles = b"".join([_pile(pile, is_counted) for pile in hand.piles])


def _trick(trick: SeenTrick) -> bytes:
    plays = [_as_play(_seen_move(play)) for play in trick.plays]
    return b"".join(plays) + _winner(trick.winner, trick.winning)


def _pile(pile: SeenPile, is_counted: bool) -> bytes:
    size = len(pile.cards) + pile.unseen
    if not is_counted:
        return _uncounted_pile(size, pile.unseen, pile.points)
    counted = game.Pile(
        size=size, seen_points=pile.points, counted_cards=cards_to_proto(pile.cards)
    )
    return game.View(piles=[counted]).SerializeToString()


@_memoized
def _uncounted_pile(size: int, unseen: int, points: int) -> bytes:
    pile = game.Pile(size=size, unseen_count=unseen, seen_points=points)
    return game.View(piles=[pile]).SerializeToString()


@_memoized
def _match_fields(
    rules: Rules, seat: int | None, score: tuple[int, int], hand_number: int
) -> bytes:
    return game.View(
        rules=rules_to_proto(rules), seat=seat, score=score, hand_number=hand_number
    ).SerializeToString()


@_memoized
def _turn(
    to_act: tuple[int, ...],
    turn: int,
    hand_sizes: tuple[int, ...],
    stakes: Stakes,
    outcome: Outcome | None,
) -> bytes:
    return game.View(
        seats_to_act=to_act,
        turn=turn,
        hand_sizes=hand_sizes,
        stake=stakes.stake,
        call_unanswered=stakes.unanswered,
        hand_result=hand_result_to_proto(outcome) if outcome else None,
    ).SerializeToString()


@_memoized
def _stock(trump_card: Card, drawn_by: int | None, size: int) -> bytes:
    return game.View(
        trump_card=cards_to_proto([trump_card])[0], trump_drawn_by=drawn_by, stock_size=size
    ).SerializeToString()


@_memoized
def _call(call: Call) -> bytes:
    return game.View(calls=[game.Call(**call._asdict())]).SerializeToString()


@_memoized
def _winner(seat: int, cards: Cards) -> bytes:
    return game.Trick(winning_seat=seat, winning_cards=cards_to_proto(cards)).SerializeToString()


@_memoized
def _legal_move(move: Move) -> bytes:
    return game.View(legal_moves=[move_to_proto(move)]).SerializeToString()


@_memoized
def _seen_move(play: SeenPlay) -> bytes:
    return seen_play_to_proto(play).SerializeToString()


@_memoized
def _draw(draw: SeenDraw) -> bytes:
    message = table_pb2.Draw(seat=draw.seat, count=draw.size, cards=cards_to_proto(draw.cards))
    return table_pb2.MoveMade(draws=[message]).SerializeToString()
