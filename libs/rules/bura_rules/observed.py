"""A hand played with real cards, as one player saw it, and the view that follows from that."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bura_rules.cards import NO_CARDS, Card, Cards, pretty
from bura_rules.errors import Flaw, IllegalMove, ImpossibleView, Offence
from bura_rules.hand import Hand, HandEnd
from bura_rules.match import Match
from bura_rules.moves import VERBS_LAYING_CARDS, VERBS_NAMING_CARDS, Move, Verb
from bura_rules.sketch import Sketch
from bura_rules.trick import Trick
from bura_rules.variants import DECLARING_POINTS, Rules, side_of
from bura_rules.view import SeenPlay, View, view_of

MAX_MOVES = 64
"""More than any hand has."""

_HALF_THE_POINTS = 60
_WHOLE_HAND_OFFENCES = {Verb.BURA: Offence.NOT_A_BURA, Verb.MALYUTKA: Offence.NOT_A_MALYUTKA}


class Observed(NamedTuple):
    rules: Rules
    seat: int
    cards: Cards
    """What the seat holds now, or some of it."""
    trump_card: Card
    moves: tuple[SeenPlay, ...] = ()
    """Calls and their answers too. A bura or a malyutka has its cards."""
    score: tuple[int, int] = (0, 0)
    leader: int | None = None
    """By default whoever moved first, or else the seat."""
    crawford_played: bool = False


class Inferred(NamedTuple):
    view: View
    """It has only the cards that were named, so no draws, and no legal moves while some are not."""
    cards_missing: int
    stand_in: Hand
    """A hand that the seat could not tell from the real one. Its unseen cards are made up."""


def named_once(cards: Iterable[Card], move_number: int = 0) -> Cards:
    counts = Counter(cards)
    if repeated := [card for card, count in counts.items() if count > 1]:
        sentence = f"{pretty(repeated)} is named twice."
        raise ImpossibleView(sentence, Flaw.CARD_REPEATED, repeated, move_number)
    return frozenset(counts)


def infer(observed: Observed) -> Inferred:
    """Raises `ImpossibleView`, with the first move that is at fault if one is."""
    if len(observed.moves) > MAX_MOVES:
        raise ImpossibleView(f"No hand has more than {MAX_MOVES} moves.")
    try:
        match = _played(observed)
    except ImpossibleView as error:
        raise _first_fault(observed) or error from None
    assert match.hand is not None
    view = _view_of(match, observed)
    assert view.hand is not None
    missing = len(view.hand.cards - observed.cards) if match.to_act else 0
    known = view.hand._replace(cards=observed.cards, draws=())
    if missing:
        known = known._replace(legal_moves=(), bura_kind=None)
    return Inferred(view._replace(hand=known), missing, match.hand)


def _first_fault(observed: Observed) -> ImpossibleView | None:
    """The shortest run of moves that is impossible whatever the seat holds, if any is."""
    for count in range(len(observed.moves) + 1):
        try:
            _played(observed._replace(cards=NO_CARDS, moves=observed.moves[:count]))
        except ImpossibleView as error:
            if not count:
                return error
            move = observed.moves[count - 1]
            shown = move._replace(unseen=min(move.unseen, observed.rules.variant.hand_size + 1))
            sentence = f'Move {count}, "{shown}": {error}'
            return ImpossibleView(sentence, error.fault, error.cards, count)
    return None


def _played(observed: Observed) -> Match:
    rules, seat, cards, trump_card, moves, score, leader, crawford_played = observed
    if leader is None:
        leader = moves[0].seat if moves else seat
    for move in moves:
        _check_size(move, rules)
    tricks = tuple(_tricks_in(moves, rules.variant.seats))
    sketch = Sketch(rules, seat, score, cards, trump_card, leader, tricks)
    match, laid = sketch._replace(crawford_played=crawford_played).dealt(may_lack_cards=True)
    plays = iter(laid)
    for move in moves:
        cards = next(plays) if move.verb in VERBS_LAYING_CARDS else NO_CARDS
        try:
            named = cards if move.verb in VERBS_NAMING_CARDS else NO_CARDS
            match = match.play(Move(move.seat, move.verb, named))
        except IllegalMove as error:
            raise ImpossibleView(str(error), error.offence, move.cards) from None
    return match


def _check_size(move: SeenPlay, rules: Rules) -> None:
    verb, size = move.verb.value, rules.variant.hand_size
    if move.size and move.verb not in VERBS_LAYING_CARDS:
        raise ImpossibleView(
            f"The move {verb} lays no cards.", Offence.WRONG_CARD_COUNT, move.cards
        )
    if move.size != size and (offence := _WHOLE_HAND_OFFENCES.get(move.verb)):
        raise ImpossibleView(f"Name all {size} cards of a {verb}.", offence, move.cards)


def _tricks_in(moves: tuple[SeenPlay, ...], seats: int) -> Iterator[tuple[SeenPlay, ...]]:
    """As `Sketch.tricks`."""
    plays: list[SeenPlay] = []
    trick = Trick()
    for move in moves:
        if move.verb in VERBS_LAYING_CARDS:
            plays.append(move)
            trick = trick.after(Move(move.seat, move.verb, move.cards), seats)
            if not trick.answers_due:
                yield tuple(plays)
                plays, trick = [], Trick()
    yield tuple(plays)


def _view_of(match: Match, observed: Observed) -> View:
    """A count shows the piles, but the made-up cards in them must not be shown or decide it."""
    view, hand = view_of(match, observed.seat), match.hand
    if not (hand and hand.outcome and hand.outcome.end.counts_piles):
        return view
    uncounted = match._replace(hand=hand._replace(outcome=None), score=observed.score)
    before = view_of(uncounted, observed.seat)
    assert view.hand is not None
    assert before.hand is not None
    piles = before.hand.piles
    if hand.outcome.end in (HandEnd.DECLARED, HandEnd.MISDECLARED):
        pile = piles[side_of(hand.turn)]
        is_known = not pile.unseen or pile.points >= DECLARING_POINTS
    else:
        is_known = any(not pile.unseen or pile.points > _HALF_THE_POINTS for pile in piles)
    if is_known:
        return view._replace(hand=view.hand._replace(piles=piles))
    return before._replace(hand=view.hand._replace(piles=piles, outcome=None))
