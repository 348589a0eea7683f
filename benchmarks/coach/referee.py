"""Checking a comparison from outside: by the rules engine, on fresh deals, and from its sentence.

It shares nothing with `engine/comparing` but the types that it reads.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from math import comb

import numpy as np

from bura_coach.engine.advising.advice import Advice
from bura_coach.engine.comparing.causes import Cause, CauseCode
from bura_coach.engine.comparing.comparison import Comparison
from bura_coach.engine.comparing.ending import Line
from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.jit import Doubles
from bura_coach.engine.knowledge.beliefs import Beliefs
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.playing.player import budget_for
from bura_rules.cards import Cards, Rank, Suit, points_of
from bura_rules.hand import Hand, HandEnd
from bura_rules.match import Match
from bura_rules.moves import VERBS_NAMING_CARDS, Move, Verb
from bura_rules.notation import parse_card
from bura_rules.stakes import Stakes
from bura_rules.view import view_of

_DEALS, _DEALS_OF_A_SECOND_LOOK = 48, 500
_DEALS_BEHIND_A_FIGURE = 150
"""About as many as a comparison's own weighted deals are worth."""
_ERRORS_ALLOWED = 4
"""Among thousands of true figures, hardly one strays so far by chance."""
_OF_POINTS = (CauseCode.TAKES_POINTS, CauseCode.SAVES_POINTS, CauseCode.FEEDS_PARTNER)
_CARD = r"(?:10|[AKQJ6-9])[♠♥♦♣]"
_CARDS = rf"({_CARD}(?: {_CARD})*)"
_POINTS = r"(no|\d+) points?"


class Referee:
    def __init__(self, match: Match, comparison: Comparison, rng: np.random.Generator) -> None:
        assert match.hand is not None
        self._match, self._hand, self._comparison, self._rng = match, match.hand, comparison, rng
        self._seat = comparison.better.seat
        self._side, self._trump = self._seat % 2, match.hand.trump_card.suit
        self._held = match.hand.held[self._seat]
        self._ends = cache(self._play_out)

    def faults(self, advice: Advice, text: str) -> list[str]:
        """Each contradiction of the advice, the cards or the playouts. `text` is in English."""
        gap, causes, gives_up, _ = self._comparison
        found = [*self._against_advice(advice), *self._in_text(text), *self._in_ending()]
        for listed, moves in ((causes, (0, 1)), (gives_up, (1, 0))):
            found += [each.code.name for each in listed if not self._bears_out(each, *moves)]
        return found + ["no cause"] * (gap.is_tie == bool(causes))

    def _against_advice(self, advice: Advice) -> Iterator[str]:
        gap = self._comparison.gap
        chances = {each.move: each.estimate.win_chance for each in advice.moves}
        if list(chances).index(gap.better) > list(chances).index(gap.worse):
            yield "the advice ranks them the other way"
        if not gap.is_of_match:
            if (gap.better_chance, gap.worse_chance) != (chances[gap.better], chances[gap.worse]):
                yield "the advice has other chances"
        elif (
            gap.better == advice.moves[0].move
            and abs(gap.better_chance - advice.match_chance) > 0.002
        ):
            yield "the advice has another chance to win the match"

    def _in_text(self, text: str) -> Iterator[str]:
        gap, ending = self._comparison.gap, self._comparison.ending
        known = self._held | {self._hand.trump_card}
        if ending:
            known |= ending.opponent_cards | self._hand.trick.cards
        if not _cards_in(text) <= known:
            yield "it names a card that the seat cannot know"
        laid, other_laid = self._laid(gap.better), self._laid(gap.worse)
        claims: dict[str, Callable[..., bool]] = {
            rf"keeps (?:the \w+(?: \w+,)? )?{_CARDS}": lambda c: _cards_in(c) <= self._held - laid,
            rf"(?:spends|parts with|without|cheap) (?:the \w+(?: \w+,)? )?{_CARDS}": lambda c: (
                _cards_in(c) <= laid - other_laid
            ),
            rf"(?:the|higher) trumps?,? {_CARDS}": lambda c: _suits_in(c) == {self._trump},
            rf"{_CARDS},? (?:to lead|which could be led) together": lambda c: (
                len(_suits_in(c)) == 1 < len(_cards_in(c))
            ),
            rf"(?:lays|adds) {_POINTS}": lambda n: _number(n) == points_of(laid),
            rf"takes {_POINTS} instead": lambda n: self._always(0, self._points, _number(n)),
            rf"gives away {_POINTS} instead": lambda n: self._always(0, self._points, -_number(n)),
            r"instead of giving away (\d+)": lambda n: self._always(1, self._points, -_number(n)),
            r"instead of taking (\d+)": lambda n: self._always(1, self._points, _number(n)),
            r"raises [^.]*? from \D*(\d+)% to \D*(\d+)%": lambda a, b: int(a) <= int(b),
            r"cuts [^.]*? from \D*(\d+)% to \D*(\d+)%": lambda a, b: int(a) >= int(b),
            r"only \D*(\d+)% of the time instead of \D*(\d+)%": lambda a, b: int(a) <= int(b),
            r"([\d.]+)% of the time, and [^.]*need only ([\d.]+)%": lambda a, b: (
                float(a) >= float(b)
            ),
            r"([\d.]+)% of the time, and [^.]*need ([\d.]+)%": lambda a, b: float(a) <= float(b),
        }
        for pattern, holds in claims.items():
            yield from (f"{m[0]!r}" for m in re.finditer(pattern, text) if not holds(*m.groups()))

    def _in_ending(self) -> Iterator[str]:
        gap, ending = self._comparison.gap, self._comparison.ending
        if not ending:
            return
        if ending.opponent_cards != self._hand.held[1 - self._seat].union(self._hand.stock[:-1]):
            yield "the opponent holds other cards"
        if ending.better and self._result_of(ending.better) != gap.better_chance:
            yield "the better line does not end as proved"
        if ending.worse and gap.is_proved and self._result_of(ending.worse) != gap.worse_chance:
            yield "the worse line does not end as proved"

    def _result_of(self, line: Line) -> float | None:
        """On the cards really dealt. None if they are not those that it shows."""
        hand = self._hand
        for shown in line.positions[1:]:
            assert shown.move is not None
            seat, verb, cards, _ = shown.move
            hand = hand.play(Move(seat, verb, cards if verb in VERBS_NAMING_CARDS else Cards()))
            held = hand.held[self._seat], hand.held[1 - self._seat]
            if (shown.cards, shown.opponent_cards, shown.points) != (*held, hand.points):
                return None
        if hand.outcome != line.outcome:
            return None
        return {self._side: 1, None: 0.5, 1 - self._side: 0}[line.outcome.winner]

    def _bears_out(self, cause: Cause, this: int, other: int) -> bool:
        """`this` is 0 if it speaks for the better move, and 1 if for the worse."""
        code, moves = cause.code, self._comparison.gap[:2]
        kept, other_kept = (self._held - self._laid(moves[each]) for each in (this, other))
        if code is CauseCode.KEEPS_TRUMPS:
            ours, theirs = (
                [c for c in sorted(k) if c.suit is self._trump] for k in (kept, other_kept)
            )
            is_better = len(ours) > len(theirs) or (len(ours) == len(theirs) and ours < theirs)
            return is_better and cause.cards == Cards(ours) - Cards(theirs)
        if code is CauseCode.KEEPS_HIGH_CARDS:
            instead = [card for card in other_kept - kept if card.suit is not self._trump]
            is_higher = all(card.rank < each.rank for card in cause.cards for each in instead)
            return is_higher and Cards() < cause.cards <= kept - other_kept
        if code is CauseCode.KEEPS_SUIT:
            as_many = [card for card in other_kept if card.suit is min(cause.cards).suit]
            return cause.cards <= kept and len(cause.cards) > len(as_many)
        if code not in (facts := self._facts()):
            return True  # Its figures are the advice's own.
        fact, sign = facts[code]
        if sign * (cause.figure - cause.other_figure) <= 0:
            return False
        if cause.is_exact:
            return self._always(this, fact, cause.figure)
        for deals in (_DEALS, _DEALS_OF_A_SECOND_LOOK):
            ends = self._ends(deals)
            found = np.array([[fact(end) for end in ends[each]] for each in (this, other)], float)
            if _agrees(cause, found, sign):
                return True
        return False

    def _facts(self) -> dict[CauseCode, tuple[Callable[[Hand], float], int]]:
        """What each figure measures once the trick is over, and whether more of it is better."""
        ours, theirs, seat = self._side, 1 - self._side, self._seat
        opponents = range(theirs, len(self._hand.held), 2)
        return {
            CauseCode.TAKES_POINTS: (self._points, 1),
            CauseCode.SAVES_POINTS: (self._points, 1),
            CauseCode.FEEDS_PARTNER: (self._points, 1),
            CauseCode.TAKES_LEAD: (lambda end: _taker(end) == ours, 1),
            CauseCode.PASSES_LEAD: (lambda end: _taker(end) == theirs, 1),
            CauseCode.NEAR_BURA: (lambda end: self._full_hand(end, seat, True), 1),
            CauseCode.NEAR_MALYUTKA: (lambda end: self._full_hand(end, seat, False), 1),
            CauseCode.AVOIDS_BURA: (
                lambda end: min(1, sum(self._full_hand(end, each, True) for each in opponents)),
                -1,
            ),
            CauseCode.DRAWS_CARDS: (self._size, 1),
            CauseCode.SPOILS_THEIR_HAND: (self._size, 1),
            CauseCode.FACE_UP_TRUMP: (lambda end: self._draws_face_up(end, ours), 1),
            CauseCode.DENIES_FACE_UP_TRUMP: (lambda end: self._draws_face_up(end, theirs), -1),
            CauseCode.DRAWS_OUT_TRUMPS: (lambda end: self._trumps_laid(end, *opponents), 1),
            CauseCode.SPARES_PARTNER: (lambda end: self._trumps_laid(end, (seat + 2) % 4), -1),
            CauseCode.REACHES_GOAL: (lambda end: _is_at_goal(end, ours), 1),
            CauseCode.DENIES_GOAL: (lambda end: _is_at_goal(end, theirs), -1),
        }

    def _laid(self, move: Move) -> Cards:
        return self._held if move.verb in (Verb.BURA, Verb.MALYUTKA) else move.cards

    def _always(self, move: int, fact: Callable[[Hand], float], value: float) -> bool:
        return all(abs(fact(end) - value) < 1e-9 for end in self._ends(_DEALS)[move])

    def _plays(self, end: Hand) -> tuple[Move, ...]:
        """Those of the trick, from the compared move on."""
        is_finished = len(end.tricks) > len(self._hand.tricks)
        return (end.tricks[-1] if is_finished else end.trick).plays[len(self._hand.trick.plays) :]

    def _points(self, end: Hand) -> float:
        if _is_cut_short(end):
            return 0
        return points_of(end.tricks[-1].cards) * (1 if _taker(end) == self._side else -1)

    def _size(self, end: Hand) -> float:
        """How many cards the move asks of each seat, before any later malyutka."""
        move = self._plays(end)[0]
        return len(self._hand.trick.winning if move.verb in (Verb.BEAT, Verb.THROW) else move.cards)

    def _trumps_laid(self, end: Hand, *seats: int) -> float:
        laid = [card for play in self._plays(end) if play.seat in seats for card in play.cards]
        return sum(card.suit is self._trump for card in laid)

    def _draws_face_up(self, end: Hand, side: int) -> float:
        drawer = end.trump_drawn_by
        is_drawn = self._hand.stock and drawer is not None and not _is_cut_short(end)
        return bool(is_drawn and drawer is not None and drawer % 2 == side)

    def _full_hand(self, end: Hand, seat: int, of_bura: bool) -> float:
        """The chance of one, over every draw that the seat might have had in place of its own."""
        if _is_cut_short(end):
            return bool(of_bura and end.last_move and end.last_move.seat == seat)
        face_up, size = Cards([end.trump_card]), end.rules.variant.hand_size
        drawn = end.drawn[seat] - face_up
        kept, stock = end.held[seat] - drawn, Cards(end.stock).union(*end.drawn) - face_up
        groups = [Cards(c for c in end.rules.deck if c.suit is suit) for suit in Suit]
        groups += [
            Cards(c for c in end.rules.deck if c.rank is Rank.ACE)
        ] * end.rules.house.three_aces
        ways = 0
        for group in groups:
            is_bura = bool(end.rules.bura_kind(Cards(sorted(group)[:size]), self._trump))
            if kept <= group and len(end.held[seat]) == size and is_bura == of_bura:
                ways += comb(len(stock & group), len(drawn))
        return ways / comb(len(stock), len(drawn))

    def _play_out(self, how_many: int) -> list[list[Hand]]:
        """By move and deal, the hand after the trick, with the others playing by the policy."""
        info_set = InfoSet(view_of(self._match, self._seat), model.load(), self._rng)
        budget = budget_for(info_set)
        beliefs = Beliefs.of(info_set, max(budget.deals, 2 * how_many), budget.memory)
        deals = beliefs.deals[beliefs.picks(how_many, self._rng)].tolist()
        hands = [self._dealt(deal, info_set.suits.cards_of) for deal in deals]
        return [[self._finished(h.play(move)) for h in hands] for move in self._comparison.gap[:2]]

    def _dealt(self, deal: list[int], cards_of: Callable[[int], Cards]) -> Hand:
        hand, opponent = self._hand, 1 - self._seat
        held = tuple(cards_of(deal[s.HAND + seat]) for seat in range(len(hand.held)))
        stock = tuple(min(cards_of(deal[s.STOCK + at])) for at in reversed(range(len(hand.stock))))
        hand = hand._replace(held=held, stock=stock, stakes=Stakes(), calls=())
        if not hand.rules.hides_throws:
            return hand
        face_down, tricks = iter(cards_of(deal[s.FACE_DOWN + opponent])), []
        for trick in hand.tricks:
            *plays, last = trick.plays
            if last[:2] == (opponent, Verb.THROW):
                last = last._replace(cards=Cards(next(face_down) for _ in last.cards))
            tricks.append(trick._replace(plays=(*plays, last)))
        hand = hand._replace(tricks=tuple(tricks))
        return hand._replace(points=(points_of(hand.pile(0)), points_of(hand.pile(1))))

    def _finished(self, hand: Hand) -> Hand:
        while hand.trick.plays and not hand.outcome:
            mover = InfoSet(
                view_of(self._match._replace(hand=hand), hand.turn), model.load(), self._rng
            )
            moves, chances = list(mover.prior.policy), np.array([*mover.prior.policy.values()])
            hand = hand.play(mover.plays[self._rng.choice(moves, p=chances / chances.sum())])
        return hand


def _agrees(cause: Cause, found: Doubles, sign: int) -> bool:
    """Whether both figures are near those found, and the deals favour the same move."""
    means, figures = found.mean(axis=1), np.array([cause.figure, cause.other_figure])
    scatter = found.var(axis=1)
    if set(found.flat) <= {0, 1}:  # Something rare may be in the figure's deals and not in these.
        scatter = np.maximum(scatter, figures * (1 - figures))
    errors = np.sqrt(scatter * (1 / found.shape[1] + 1 / _DEALS_BEHIND_A_FIGURE))
    are_near = abs(means - figures) <= _ERRORS_ALLOWED * errors + (
        1 if cause.code in _OF_POINTS else 0.02
    )
    return bool(are_near.all() and sign * (means[0] - means[1]) > 0)


def _is_cut_short(end: Hand) -> bool:
    return end.outcome is not None and end.outcome.end is HandEnd.BURA


def _taker(end: Hand) -> int | None:
    """A side."""
    return end.outcome.winner if end.outcome and _is_cut_short(end) else end.tricks[-1].winner % 2


def _is_at_goal(end: Hand, side: int) -> bool:
    if _is_cut_short(end):
        return False
    if end.rules.variant.has_declaring:
        return _taker(end) == side and end.points[side] >= 31
    return end.points[side] >= 61


def _cards_in(text: str) -> Cards:
    return Cards(map(parse_card, re.findall(_CARD, text)))


def _suits_in(text: str) -> set[Suit]:
    return {card.suit for card in _cards_in(text)}


def _number(word: str) -> int:
    return 0 if word == "no" else int(word)
