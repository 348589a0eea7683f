"""What a seat may know. `view_of` is the only way from true state to anything shown or sent."""

from typing import NamedTuple

from bura_rules.cards import NO_CARDS, Card, Cards, points_of
from bura_rules.hand import Call, Hand, Outcome
from bura_rules.match import Match, Stop
from bura_rules.moves import Move, Verb
from bura_rules.stakes import Stakes
from bura_rules.trick import Trick
from bura_rules.variants import Rules, side_of


class SeenPlay(NamedTuple):
    seat: int
    verb: Verb
    cards: Cards
    unseen: int = 0
    """How many cards went face down instead."""

    @property
    def size(self) -> int:
        return len(self.cards) + self.unseen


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
    """The draw that the last move brought about, taker first."""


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


def view_of(match: Match, seat: int | None) -> View:
    hand = _hand_view(match.hand, seat, match.to_act) if match.hand else None
    over, winner = match.is_over, match.winner
    return View(match.rules, seat, match.score, match.hand_number, hand, over, winner, match.stop)


def piles_of(tricks: tuple[SeenTrick, ...]) -> tuple[SeenPile, SeenPile]:
    cards: tuple[set[Card], set[Card]] = (set(), set())
    unseen = [0, 0]
    for trick in tricks:
        side = side_of(trick.winner)
        for play in trick.plays:
            cards[side].update(play.cards)
            unseen[side] += play.unseen
    return SeenPile(frozenset(cards[0]), unseen[0]), SeenPile(frozenset(cards[1]), unseen[1])


def _hand_view(hand: Hand, seat: int | None, to_act: tuple[int, ...]) -> HandView:
    hides_throws = hand.rules.variant.hides_throws

    def seen_play(play: Move) -> SeenPlay:
        if hides_throws and play.verb is Verb.THROW and play.seat != seat:
            return SeenPlay(play.seat, play.verb, NO_CARDS, len(play.cards))
        return SeenPlay(play.seat, play.verb, play.cards)

    def seen_trick(trick: Trick) -> SeenTrick:
        return SeenTrick(tuple(map(seen_play, trick.plays)), trick.winner, trick.winning)

    tricks = tuple(map(seen_trick, hand.tricks))
    if hand.outcome and hand.outcome.end.counts_piles:
        # Ruling: both piles are shown when they are counted. A fold or a bura shows neither.
        piles = SeenPile(hand.pile(0), 0), SeenPile(hand.pile(1), 0)
    else:
        piles = piles_of(tricks)
    legal_moves = hand.turn_of(seat).legal_moves() if seat is not None and seat in to_act else ()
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
        trick=seen_trick(hand.trick),
        tricks=tricks,
        piles=piles,
        legal_moves=tuple(legal_moves),
        outcome=hand.outcome,
        last_move=seen_play(hand.last_move) if hand.last_move else None,
        draws=_draws(hand, seat),
    )


def _draws(hand: Hand, seat: int | None) -> tuple[SeenDraw, ...]:
    if not hand.tricks or hand.last_move != hand.tricks[-1].plays[-1] or hand.trick.plays:
        return ()
    face_up = frozenset([hand.trump_card])
    return tuple(
        SeenDraw(drawer, len(cards), cards if drawer == seat else cards & face_up)
        for drawer in hand.rules.variant.clockwise_from(hand.turn)
        if (cards := hand.drawn[drawer])
    )
