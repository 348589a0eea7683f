"""The fast path from a seat's view to a serialized message: it splices memoized parts.

Every move needs one for each seat. Where speed does not matter, use `views.view_to_proto`.
"""

from collections.abc import Callable
from functools import lru_cache

from google.protobuf.message import Message

from bura.v1 import game_pb2 as game
from bura.v1 import table_pb2
from bura_rules.cards import ALL_CARDS, NO_CARDS, Card, Cards, points_of
from bura_rules.hand import Call, Outcome
from bura_rules.moves import Move, Verb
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
_CRAWFORD_HAND = game.View(crawford_hand=True).SerializeToString()
_BURA_KINDS = {kind: game.View(bura_kind=n).SerializeToString() for kind, n in BURA_KINDS.items()}

_VERBS = {verb: move_to_proto(Move(0, verb)).SerializeToString() for verb in Verb}

_as_trick = nesting(game.View, "trick")
_as_finished_trick = nesting(game.View, "tricks")
_as_legal_move = nesting(game.View, "legal_moves")
_as_pile = nesting(game.View, "piles")
_as_play = nesting(game.Trick, "plays")
_as_move_made = nesting(table_pb2.MoveMade, "move")
_as_trick_taken = nesting(table_pb2.MoveMade, "finished_trick")
_as_draw = nesting(table_pb2.MoveMade, "draws")

_memoized = lru_cache(maxsize=1024)
"""Small enough to fill in the first minutes of play, so that memory then stays level."""


def _cards_as(kind: type[Message], field: str) -> Callable[[Cards], bytes]:
    """Sorted, so that the order leaks nothing."""
    as_field = nesting(kind, field)
    written = [as_field(card.SerializeToString()) for card in cards_to_proto(ALL_CARDS)]
    return lambda cards: b"".join(map(written.__getitem__, sorted(cards)))


_held_cards = _cards_as(game.View, "cards")
_move_cards = _cards_as(game.Move, "cards")
_seen_cards = _cards_as(game.SeenMove, "cards")
_winning_cards = _cards_as(game.Trick, "winning_cards")
_counted_cards = _cards_as(game.Pile, "counted_cards")
_drawn_cards = _cards_as(table_pb2.Draw, "cards")


class ViewWriter:
    """For one seat's views of one match. It caches what a move seldom changes."""

    def __init__(self) -> None:
        self._match: tuple[object, ...] = ()
        self._tricks: tuple[SeenTrick, ...] = ()
        self._piles: tuple[SeenPile, SeenPile] | None = None
        self._written_match = self._written_tricks = self._written_last_trick = b""
        self._written_piles = b""

    def view(self, view: View) -> bytes:
        """A bura.v1.View."""
        rules, seat, score, hand_number, hand, is_over, _, _, crawford_played = view
        if (match := (rules, seat, score, hand_number, crawford_played)) != self._match:
            self._match, self._written_match = match, _match_fields(view)
        written = self._written_match
        if is_over:
            written += game.View(match_result=match_result_to_proto(view)).SerializeToString()
        if not hand:
            return written
        if hand.tricks is not self._tricks:
            self._write_tricks(hand.tricks)
        if hand.piles is not self._piles:
            self._write_piles(hand)
        parts = [
            written,
            _held_cards(hand.cards),
            _turn(hand.to_act, hand.turn, hand.hand_sizes, hand.stakes, hand.outcome),
            _stock(hand.trump_card, hand.trump_drawn_by, hand.stock_size),
            _CRAWFORD_HAND if hand.is_crawford else b"",
            _BURA_KINDS[hand.bura_kind] if hand.bura_kind else b"",
            _open_trick(hand.trick) if hand.trick.plays else b"",
            self._written_tricks,
            self._written_piles,
            *map(_call, hand.calls),
            *map(_legal_move, hand.legal_moves),
        ]
        return b"".join(parts)

    def last_move(self, hand: HandView, origin: Origin) -> bytes:
        """A bura.v1.MoveMade."""
        assert hand.last_move is not None
        written = _move_made(hand.last_move, origin)
        if not hand.trick.plays and hand.tricks and hand.tricks[-1].plays[-1] == hand.last_move:
            if hand.tricks is not self._tricks:
                self._write_tricks(hand.tricks)
            written += _as_trick_taken(self._written_last_trick) + b"".join(map(_draw, hand.draws))
        return written

    def _write_tricks(self, tricks: tuple[SeenTrick, ...]) -> None:
        """It starts again after a deal or a rollback, when those cached are no longer a prefix."""
        if tricks[: len(self._tricks)] != self._tricks:
            self._tricks, self._written_tricks = (), b""
        for trick in tricks[len(self._tricks) :]:
            self._written_last_trick = _trick(trick)
            self._written_tricks += _as_finished_trick(self._written_last_trick)
        self._tricks = tricks

    def _write_piles(self, hand: HandView) -> None:
        write = _counted_pile if hand.outcome and hand.outcome.end.counts_piles else _pile
        self._piles, self._written_piles = hand.piles, write(hand.piles[0]) + write(hand.piles[1])


def _match_fields(view: View) -> bytes:
    message = game.View(
        seat=view.seat,
        score=view.score,
        hand_number=view.hand_number,
        crawford_played=view.crawford_played,
    )
    return _rules(view.rules) + message.SerializeToString()


def _trick(trick: SeenTrick) -> bytes:
    return b"".join(map(_play, trick.plays)) + _winner(trick.winner, trick.winning)


def _pile(pile: SeenPile) -> bytes:
    cards, unseen = pile
    return _pile_of(len(cards) + unseen, unseen, points_of(cards))


def _counted_pile(pile: SeenPile) -> bytes:
    totals = game.Pile(size=len(pile.cards) + pile.unseen, seen_points=pile.points)
    return _as_pile(totals.SerializeToString() + _counted_cards(pile.cards))


def _seen_move(play: SeenPlay) -> bytes:
    return _seen_move_without_cards(play.seat, play.verb, play.unseen) + _seen_cards(play.cards)


@_memoized
def _pile_of(size: int, unseen: int, points: int) -> bytes:
    pile = game.Pile(size=size, unseen_count=unseen, seen_points=points)
    return _as_pile(pile.SerializeToString())


@_memoized
def _rules(rules: Rules) -> bytes:
    return game.View(rules=rules_to_proto(rules)).SerializeToString()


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


@lru_cache(maxsize=256)  # Most are a single lead, and the rest seldom recur.
def _open_trick(trick: SeenTrick) -> bytes:
    return _as_trick(_trick(trick))


@_memoized
def _winner(seat: int, cards: Cards) -> bytes:
    return game.Trick(winning_seat=seat).SerializeToString() + _winning_cards(cards)


@_memoized
def _legal_move(move: Move) -> bytes:
    return _as_legal_move(_VERBS[move.verb] + _move_cards(move.cards))


@_memoized
def _play(play: SeenPlay) -> bytes:
    return _as_play(_seen_move(play))


@_memoized
def _move_made(play: SeenPlay, origin: Origin) -> bytes:
    return _as_move_made(_seen_move(play)) + _ORIGINS[origin]


@_memoized
def _seen_move_without_cards(seat: int, verb: Verb, unseen: int) -> bytes:
    return seen_play_to_proto(SeenPlay(seat, verb, NO_CARDS, unseen)).SerializeToString()


@_memoized
def _draw(draw: SeenDraw) -> bytes:
    message = table_pb2.Draw(seat=draw.seat, count=draw.size)
    return _as_draw(message.SerializeToString() + _drawn_cards(draw.cards))
