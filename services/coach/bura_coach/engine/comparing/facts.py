"""Checking a part of a gap against the cards and the playouts, and naming it as a cause.

The model says how much each part is worth, and may be wrong even about which move it favours. Each
check here gives a cause only if the plain facts favour the first of the two moves.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from bura_coach.engine.comparing.causes import Cause, CauseCode
from bura_coach.engine.comparing.trick_ends import TrickEnds
from bura_coach.engine.comparing.worth import Part
from bura_coach.engine.kernel.jit import Doubles
from bura_rules.cards import NO_CARDS, Cards, Rank, Suit, points_of
from bura_rules.moves import Verb

Check = Callable[[TrickEnds, TrickEnds], Cause | None]

_LEAST_POINTS = 0.95
_LEAST_CHANCE = 0.04
_LEAST_RARE_CHANCE = 0.011
_LEAST_TRUMPS = 0.11
"""Each is the least difference that still shows once the figures are rounded."""
_LEAST_ERRORS = 3


def _by_deal(this: TrickEnds, other: TrickEnds, fact: Callable[[TrickEnds], Any]) -> Doubles:
    return np.array([fact(this), fact(other)], float)


def _cause(code: CauseCode, found: Doubles, least: float, **more: Any) -> Cause | None:
    """If the first move is ahead by `least`, or with a negative `least` behind by it, and by more
    than the luck of the deals would explain."""
    gains = (found[0] - found[1]) * np.sign(least)
    if gains.mean() < max(abs(least), _LEAST_ERRORS * gains.std() / len(gains) ** 0.5):
        return None
    return Cause(code, 0, float(found[0].mean()), float(found[1].mean()), **more)


def _both_settled(this: TrickEnds, other: TrickEnds) -> bool:
    return this.is_settled and other.is_settled


def _points(this: TrickEnds, other: TrickEnds) -> Cause | None:
    takes = float(this.is_ours.mean()), float(other.is_ours.mean())
    # The code follows from the cards, so that it does not turn on the sign of a small average.
    more = points_of(this.own_laid) - points_of(other.own_laid)
    code, cards = CauseCode.TAKES_POINTS, (NO_CARDS, NO_CARDS)
    if this.move.verb is Verb.THROW or (this.move.verb is Verb.LEAD and more < 0):
        code = CauseCode.SAVES_POINTS
    if this.move.verb is other.move.verb is Verb.THROW:
        code = CauseCode.FEEDS_PARTNER if more > 0 and takes[0] else code
        cards = this.own_laid, other.own_laid
    return _cause(
        code,
        _by_deal(this, other, lambda ends: ends.points),
        _LEAST_POINTS,
        cards=cards[0],
        other_cards=cards[1],
        is_exact=_both_settled(this, other),
        trick_chance=takes[0],
        other_trick_chance=takes[1],
    )


def _goal(side: int) -> Check:
    code = CauseCode.DENIES_GOAL if side else CauseCode.REACHES_GOAL

    def check(this: TrickEnds, other: TrickEnds) -> Cause | None:
        chances = _by_deal(this, other, lambda ends: ends.at_goal[:, side])
        is_exact = _both_settled(this, other) and (side == 1 or this.is_pile_known)
        least = -_LEAST_CHANCE if side else _LEAST_CHANCE
        return _cause(code, chances, least, is_exact=is_exact, target=this.goal)

    return check


def _lead(this: TrickEnds, other: TrickEnds) -> Cause | None:
    if not (this.stock_size or (this.own_kept and other.own_kept)):
        return None  # There may be no next trick.
    is_exact = _both_settled(this, other)
    ours = _by_deal(this, other, lambda ends: ends.is_ours)
    takes = _cause(CauseCode.TAKES_LEAD, ours, _LEAST_CHANCE, is_exact=is_exact)
    return takes or _cause(CauseCode.PASSES_LEAD, 1 - ours, _LEAST_CHANCE, is_exact=is_exact)


def _face_up_trump(this: TrickEnds, other: TrickEnds) -> Cause | None:
    """By whichever differs more: that our side draws it, or that theirs does."""
    ours = _by_deal(this, other, lambda ends: ends.draws_face_up[:, ::2].any(axis=1))
    theirs = _by_deal(this, other, lambda ends: ends.draws_face_up[:, 1::2].any(axis=1))
    more = {"cards": Cards([this.trump_card]), "is_exact": _both_settled(this, other)}
    if np.mean(ours[0] - ours[1]) + _LEAST_CHANCE >= np.mean(theirs[1] - theirs[0]):
        return _cause(CauseCode.FACE_UP_TRUMP, ours, _LEAST_CHANCE, **more)
    return _cause(CauseCode.DENIES_FACE_UP_TRUMP, theirs, -_LEAST_CHANCE, **more)


def _of_suit(cards: Cards, suit: Suit) -> Cards:
    return Cards(card for card in cards if card.suit is suit)


def _trumps(this: TrickEnds, other: TrickEnds) -> Cause | None:
    ours, theirs = (_of_suit(ends.own_kept, this.trump_card.suit) for ends in (this, other))
    only, instead = ours - theirs, theirs - ours
    if (
        not only
        or len(only) < len(instead)
        or (len(only) == len(instead) and min(instead) < min(only))
    ):
        return None
    return Cause(CauseCode.KEEPS_TRUMPS, 0, len(ours), len(theirs), only, instead, is_exact=True)


def _high_cards(this: TrickEnds, other: TrickEnds) -> Cause | None:
    """The plain cards kept that outrank all those that the other move keeps in their place."""
    trumps = _of_suit(this.own_kept | other.own_kept, this.trump_card.suit)
    only, instead = this.own_kept - other.own_kept - trumps, other.own_kept - this.own_kept - trumps
    to_outrank = min((card.rank for card in instead), default=Rank.JACK)
    if not (higher := Cards(card for card in only if card.rank < to_outrank)):
        return None
    return Cause(CauseCode.KEEPS_HIGH_CARDS, 0, 0, 0, higher, instead, is_exact=True)


def _longer_suit(this: TrickEnds, other: TrickEnds, fewest: int) -> tuple[Cards, Cards] | None:
    """The longest plain suit of which the first move keeps more, as each move keeps it."""
    plain = [suit for suit in Suit if suit is not this.trump_card.suit]
    kept = [(_of_suit(this.own_kept, suit), _of_suit(other.own_kept, suit)) for suit in plain]
    longer = [(ours, theirs) for ours, theirs in kept if len(ours) > max(len(theirs), fewest - 1)]
    return max(longer, key=lambda pair: (len(pair[0]), points_of(pair[0])), default=None)


def _suits(this: TrickEnds, other: TrickEnds) -> Cause | None:
    if not (kept := _longer_suit(this, other, 2)):
        return None
    return Cause(CauseCode.KEEPS_SUIT, 0, len(kept[0]), len(kept[1]), *kept, is_exact=True)


def _bura(this: TrickEnds, other: TrickEnds) -> Cause | None:
    chances = _by_deal(this, other, lambda ends: ends.full_hands[0][:, 0])
    if not this.own_kept:
        return None
    more = {"cards": this.own_kept, "is_exact": this.is_sure_of_bura}
    return _cause(CauseCode.NEAR_BURA, chances, _LEAST_RARE_CHANCE, **more)


def _malyutka(this: TrickEnds, other: TrickEnds) -> Cause | None:
    chances = _by_deal(this, other, lambda ends: ends.full_hands[1][:, 0])
    if not this.own_kept:
        return None
    return _cause(CauseCode.NEAR_MALYUTKA, chances, _LEAST_RARE_CHANCE, cards=this.own_kept)


def _trumps_laid(seats: slice, code: CauseCode, least: float) -> Check:
    def check(this: TrickEnds, other: TrickEnds) -> Cause | None:
        suit = this.trump_card.suit
        return _cause(
            code, _by_deal(this, other, lambda e: e.laid[:, seats, suit].sum((1, 2))), least
        )

    return check


def _their_cards(this: TrickEnds, other: TrickEnds) -> Cause | None:
    """Laying more cards makes every seat lay more. That is cheap if ours are weak and replaced."""
    extra, trump = this.own_laid - other.own_laid, this.trump_card.suit
    sizes = _by_deal(this, other, lambda ends: [ends.size])
    is_weak = all(card.suit is not trump and card.rank > Rank.TEN for card in extra)
    is_replaced = this.stock_size >= len(this.own_laid) * this.rules.variant.seats
    if is_weak and is_replaced and this.move.verb is Verb.LEAD:
        return _cause(CauseCode.DRAWS_CARDS, sizes, 1, cards=extra, is_exact=True)
    return _cause(CauseCode.SPOILS_THEIR_HAND, sizes, 1, is_exact=True)


def _their_bura(this: TrickEnds, other: TrickEnds) -> Cause | None:
    chances = _by_deal(this, other, lambda e: np.minimum(e.full_hands[0][:, 1::2].sum(axis=1), 1))
    return _cause(CauseCode.AVOIDS_BURA, chances, -_LEAST_RARE_CHANCE)


CHECKS: dict[Part, Check] = {
    Part.POINTS: _points,
    Part.OUR_GOAL: _goal(0),
    Part.THEIR_GOAL: _goal(1),
    Part.LEAD: _lead,
    Part.FACE_UP_TRUMP: _face_up_trump,
    Part.TRUMPS: _trumps,
    Part.HIGH_CARDS: _high_cards,
    Part.SUITS: _suits,
    Part.BURA: _bura,
    Part.MALYUTKA: _malyutka,
    Part.THEIR_TRUMPS: _trumps_laid(slice(1, None, 2), CauseCode.DRAWS_OUT_TRUMPS, _LEAST_TRUMPS),
    Part.THEIR_CARDS: _their_cards,
    Part.THEIR_BURA: _their_bura,
    Part.PARTNERS_TRUMPS: _trumps_laid(slice(2, 3), CauseCode.SPARES_PARTNER, -_LEAST_TRUMPS),
}
"""The partner's plain cards have none: no player could act on so faint a cause."""
