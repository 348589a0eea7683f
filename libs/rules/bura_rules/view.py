"""What a seat may know. A `Viewer` is the only way from true state to anything shown or sent."""

from collections.abc import Sequence
from typing import NamedTuple

from bura_rules.cards import NO_CARDS, Card, Cards, points_of
from bura_rules.hand import Call, Hand, Outcome
from bura_rules.match import Match, Stop
from bura_rules.moves import Move, Verb
from bura_rules.stakes import Stakes
from bura_rules.trick import Trick
from bura_rules.variants import BuraKind, Rules, side_of


class SeenPlay(NamedTuple):
    seat: int
    verb: Verb
    cards: Cards
    unseen: int = 0
    """How many cards went face down instead."""

    @property
    def size(self) -> int:
        return len(self.cards) + self.unseen

    def __str__(self) -> str:
        return str(Move(self.seat, self.verb, self.cards)) + " ?" * self.unseen


class SeenTrick(NamedTuple):
    plays: tuple[SeenPlay, ...] = ()
    winner: int = 0
    winning: Cards = NO_CARDS


class SeenPile(NamedTuple):
    cards: Cards
    unseen: int

    @property
    def points(self) -> int:
        return points_of(self.cards)


class SeenDraw(NamedTuple):
    seat: int
    size: int
    cards: Cards
    """All of them for the seat that drew, and for others only the face-up trump."""


class HandView(NamedTuple):
    cards: Cards
    hand_sizes: tuple[int, ...]
    trump_card: Card
    trump_drawn_by: int | None
    stock_size: int
    turn: int
    to_act: tuple[int, ...]
    stakes: Stakes
    calls: tuple[Call, ...]
    trick: SeenTrick
    tricks: tuple[SeenTrick, ...]
    piles: tuple[SeenPile, SeenPile]
    legal_moves: tuple[Move, ...]
    outcome: Outcome | None = None
    last_move: SeenPlay | None = None
    draws: tuple[SeenDraw, ...] = ()
    """The draw that the last move brought about, in the order of drawing."""
    is_crawford: bool = False
    bura_kind: BuraKind | None = None
    """Of the bura that ended the hand, or else of the one among the seat's legal moves."""


class View(NamedTuple):
    rules: Rules
    seat: int | None
    """None for a spectator."""
    score: tuple[int, int]
    hand_number: int
    hand: HandView | None
    is_over: bool = False
    winner: int | None = None
    stop: Stop | None = None
    crawford_played: bool = False
    """Whether the Crawford hand came before this one."""


_NO_TRICK = SeenTrick()
_NO_PILES = SeenPile(NO_CARDS, 0), SeenPile(NO_CARDS, 0)


class Viewer:
    """One seat's eyes on one match. It remembers the finished tricks, and so looks at each once."""

    def __init__(self, seat: int | None) -> None:
        self._seat = seat
        self._tricks: tuple[Trick, ...] = ()
        self._seen_tricks: tuple[SeenTrick, ...] = ()
        self._piles = _NO_PILES

    def view_of(self, match: Match) -> View:
        rules, score, hand, number, stop, crawford_played = match
        winner = match.winner
        seen = self._hand_view(hand, match.to_act) if hand else None
        is_over = stop is not None or winner is not None
        return View(rules, self._seat, score, number, seen, is_over, winner, stop, crawford_played)

    def _hand_view(self, hand: Hand, to_act: tuple[int, ...]) -> HandView:
        seat, hides_throws, last_move = self._seat, hand.rules.hides_throws, hand.last_move
        if hand.tricks is not self._tricks:
            self._catch_up(hand.tricks, hides_throws)
        piles = self._piles
        if hand.outcome and hand.outcome.end.counts_piles:
            # Ruling: both piles are shown when they are counted. A fold or a bura shows neither.
            piles = SeenPile(hand.pile(0), 0), SeenPile(hand.pile(1), 0)
        moves = hand.turn_of(seat).legal_moves() if seat is not None and seat in to_act else ()
        trick = self._seen_trick(hand.trick, hides_throws) if hand.trick.plays else _NO_TRICK
        took_trick = not trick.plays and hand.tricks and last_move == hand.tricks[-1].plays[-1]
        return HandView(
            cards=NO_CARDS if seat is None else hand.held[seat],
            hand_sizes=tuple(map(len, hand.held)),
            trump_card=hand.trump_card,
            trump_drawn_by=hand.trump_drawn_by,
            stock_size=len(hand.stock),
            turn=hand.turn,
            to_act=to_act,
            stakes=hand.stakes,
            calls=hand.calls,
            trick=trick,
            tricks=self._seen_tricks,
            piles=piles,
            legal_moves=tuple(moves),
            outcome=hand.outcome,
            last_move=self.seen_play(last_move, hides_throws) if last_move else None,
            draws=_draws(hand, seat) if took_trick else (),
            is_crawford=hand.is_crawford,
            bura_kind=_bura_kind(hand, moves),
        )

    def _catch_up(self, tricks: tuple[Trick, ...], hides_throws: bool) -> None:
        if tricks[: len(self._tricks)] != self._tricks:
            self._tricks, self._seen_tricks, self._piles = (), (), _NO_PILES
        for trick in tricks[len(self._tricks) :]:
            seen = self._seen_trick(trick, hides_throws)
            self._seen_tricks += (seen,)
            self._piles = _piles_after(seen, self._piles)
        self._tricks = tricks

    def _seen_trick(self, trick: Trick, hides_throws: bool) -> SeenTrick:
        plays = tuple([self.seen_play(play, hides_throws) for play in trick.plays])
        return SeenTrick(plays, trick.winner, trick.winning)

    def seen_play(self, play: Move, hides_throws: bool) -> SeenPlay:
        seat, verb, cards = play
        if hides_throws and seat != self._seat and verb is Verb.THROW:
            return SeenPlay(seat, verb, NO_CARDS, len(cards))
        return SeenPlay(seat, verb, cards)


def view_of(match: Match, seat: int | None) -> View:
    return Viewer(seat).view_of(match)


def _piles_after(trick: SeenTrick, piles: tuple[SeenPile, SeenPile]) -> tuple[SeenPile, SeenPile]:
    cards, unseen = piles[side := side_of(trick.winner)]
    for play in trick.plays:
        cards, unseen = cards | play.cards, unseen + play.unseen
    return (piles[0], SeenPile(cards, unseen)) if side else (SeenPile(cards, unseen), piles[1])


def _bura_kind(hand: Hand, legal_moves: Sequence[Move]) -> BuraKind | None:
    if legal_moves and legal_moves[0].verb is Verb.BURA:
        return hand.rules.bura_kind(hand.held[legal_moves[0].seat], hand.trump_card.suit)
    if hand.last_move and hand.last_move.verb is Verb.BURA:
        return hand.rules.bura_kind(hand.last_move.cards, hand.trump_card.suit)
    return None


def _draws(hand: Hand, seat: int | None) -> tuple[SeenDraw, ...]:
    draws = []
    for drawer in hand.rules.drawing_order(hand.turn):
        if cards := hand.drawn[drawer]:
            seen = cards if drawer == seat else cards & {hand.trump_card}
            draws.append(SeenDraw(drawer, len(cards), seen))
    return tuple(draws)
