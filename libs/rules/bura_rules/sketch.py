"""Checking a view that came from outside, by finding a deal that would have led to it."""

from collections.abc import Iterator
from typing import NamedTuple

from bura_notation import CALL_NAMES
from bura_rules.cards import Card, Cards, pretty
from bura_rules.deal import Deal
from bura_rules.errors import Flaw, IllegalDeal, IllegalMove, ImpossibleView, Offence
from bura_rules.hand import Call
from bura_rules.match import Match
from bura_rules.moves import VERBS_NAMING_CARDS, Move, Verb
from bura_rules.variants import Rules, side_of
from bura_rules.view import SeenPlay, View, view_of


class Sketch(NamedTuple):
    """The least that says how a hand stands from one seat. The rest of a view follows from it."""

    rules: Rules
    seat: int
    score: tuple[int, int]
    cards: Cards
    trump_card: Card
    leader: int
    tricks: tuple[tuple[SeenPlay, ...], ...]
    """The finished tricks and then, even if it is empty, the one in progress."""
    calls: tuple[Call, ...] = ()
    call_unanswered: bool = False
    crawford_played: bool = False

    def completed(self) -> View:
        """The whole view. Raises `ImpossibleView`, saying why, if no match could look like this."""
        match, laid = self.dealt()
        for move in self._moves(iter(laid)):
            match = self._play(match, move)
        view = view_of(match, self.seat)
        assert view.hand is not None
        if tuple(trick.plays for trick in (*view.hand.tricks, view.hand.trick)) != self.tricks:
            raise ImpossibleView("The plays do not divide into tricks as given.")
        if view.hand.calls != self.calls:
            raise ImpossibleView("The calls are out of order, or do not climb by one from 2.")
        return view

    def dealt(self, may_lack_cards: bool = False) -> tuple[Match, list[Cards]]:
        """A deal that fits the cards seen, and what each play lays from it. The rest is made up."""
        self._check_cards()
        places = _Places(self, may_lack_cards)
        try:
            match = Match(self.rules, self.score, crawford_played=self.crawford_played)
            return match.deal(places.deal()), places.laid_cards()
        except IllegalDeal as error:
            raise ImpossibleView(str(error), Offence.MATCH_OVER) from None

    @property
    def seen(self) -> list[Card]:
        return [*self.cards, *(c for trick in self.tricks for play in trick for c in play.cards)]

    def _check_cards(self) -> None:
        variant, seen = self.rules.amended_variant, self.seen
        plays = [play for trick in self.tricks for play in trick]
        seats = [self.seat, self.leader, *(p.seat for p in plays), *(c.seat for c in self.calls)]
        if max(seats) >= variant.seats:
            raise ImpossibleView(f"{variant.name} has no seat {max(seats)}.", Flaw.NO_SUCH_SEAT)
        if foreign := {*seen, self.trump_card} - variant.deck:
            sentence = f"The {variant.name} deck has no {pretty(foreign)}."
            raise ImpossibleView(sentence, Flaw.CARD_NOT_IN_DECK, foreign)
        if repeated := {card for card in seen if seen.count(card) > 1}:
            sentence = f"{pretty(repeated)} is in two places at once."
            raise ImpossibleView(sentence, Flaw.CARD_REPEATED, repeated)
        for play in plays:
            hidden = variant.hides_throws and play.verb is Verb.THROW and play.seat != self.seat
            if hidden and play.cards:
                sentence = f"That throw is face down, so {pretty(play.cards)} must stay unseen."
                raise ImpossibleView(sentence, Flaw.MUST_BE_FACE_DOWN, play.cards)
            if play.unseen and not hidden:
                sentence = "Only another seat's face-down throw is unseen. Name these cards."
                raise ImpossibleView(sentence, Flaw.MUST_BE_FACE_UP)

    def _moves(self, laid: Iterator[Cards]) -> Iterator[Move]:
        for tricks_before, trick in enumerate(self.tricks):
            for plays_before, play in enumerate(trick):
                yield from self._calls_at(tricks_before, plays_before, answered=True)
                cards = next(laid)
                yield Move(
                    play.seat, play.verb, cards if play.verb in VERBS_NAMING_CARDS else Cards()
                )
        now = len(self.tricks) - 1, len(self.tricks[-1])
        if self.call_unanswered and not any(call[2:] == now for call in self.calls):
            raise ImpossibleView("Only a call made since the last play can be unanswered.")
        yield from self._calls_at(*now, answered=not self.call_unanswered)

    def _calls_at(self, tricks: int, plays: int, answered: bool) -> Iterator[Move]:
        calls = [c for c in self.calls if (c.tricks_before, c.plays_before) == (tricks, plays)]
        yield from (Move(call.seat, Verb.RAISE) for call in calls[: len(CALL_NAMES) + 1])
        if calls and answered:
            yield Move(1 - side_of(calls[-1].seat), Verb.ACCEPT)

    @staticmethod
    def _play(match: Match, move: Move) -> Match:
        try:
            return match.play(move)
        except IllegalMove as error:
            raise ImpossibleView(f"Seat {move.seat} could not {move.verb.value}: {error}") from None


class _Places:
    """Follows each place in the deck into a hand and onto the table, and puts a card in each."""

    def __init__(self, sketch: Sketch, may_lack_cards: bool) -> None:
        variant = sketch.rules.amended_variant
        self._sketch = sketch
        self._trump_place = len(variant.deck) - 1
        self._trump_is_seen = sketch.trump_card in sketch.seen
        self._deck: dict[int, Card] = {self._trump_place: sketch.trump_card}
        self._stock = iter(range(len(variant.deck)))
        self._held = [
            [next(self._stock) for _ in range(variant.hand_size)] for _ in range(variant.seats)
        ]
        self._laid: list[list[int]] = []
        for trick in sketch.tricks[:-1]:
            self._laid += map(self._lay, trick)
            self._draw(trick)
        self._laid += map(self._lay, sketch.tricks[-1])
        size, named = len(self._held[sketch.seat]), len(sketch.cards)
        if named > size or (named < size and not may_lack_cards):
            flaw = Flaw.TOO_MANY_CARDS if named > size else Flaw.TOO_FEW_CARDS
            raise ImpossibleView(f"The seat should hold {size} cards, not {named}.", flaw)
        self._lay(SeenPlay(sketch.seat, Verb.THROW, sketch.cards))
        self._fill_unseen()

    def deal(self) -> Deal:
        deck = [self._deck[place] for place in range(len(self._deck))]
        return Deal.from_deck(self._sketch.rules.variant, self._sketch.leader, deck)

    def laid_cards(self) -> list[Cards]:
        return [frozenset(self._deck[place] for place in places) for places in self._laid]

    def _lay(self, play: SeenPlay) -> list[int]:
        held, trump = self._held[play.seat], self._sketch.trump_card
        if play.size > len(held):
            sentence = f"Seat {play.seat} laid {play.size} cards but held {len(held)}."
            raise ImpossibleView(sentence, Offence.WRONG_CARD_COUNT, play.cards)
        places = []
        for card in [*play.cards, *[None] * play.unseen]:
            unseen_trump = card is None and not self._trump_is_seen and self._trump_place in held
            place = self._trump_place if card is trump or unseen_trump else held[0]
            if place not in held or (place == self._trump_place and card not in (trump, None)):
                raise self._misplaced_trump()
            if place == self._trump_place and card is None and self._trump_is_seen:
                sentence = f"The face-up {trump.pretty} was both thrown and seen."
                raise ImpossibleView(sentence, Flaw.TRUMP_CARD_MISPLACED, [trump])
            held.remove(place)
            places.append(place)
            if card:
                self._deck[place] = card
        return places

    def _misplaced_trump(self) -> ImpossibleView:
        trump = self._sketch.trump_card
        holders = [seat for seat, held in enumerate(self._held) if self._trump_place in held]
        where = f"seat {holders[0]} drew it" if holders else "nobody holds it then"
        sentence = f"The face-up {trump.pretty} is not where the draws put it: {where}."
        return ImpossibleView(sentence, Flaw.TRUMP_CARD_MISPLACED, [trump])

    def _draw(self, trick: tuple[SeenPlay, ...]) -> None:
        winners = [play.seat for play in trick if play.verb is not Verb.THROW]
        if not winners:
            raise ImpossibleView("A trick starts with a lead.", Offence.MUST_LEAD)
        rules = self._sketch.rules
        for seat in rules.drawing_order(winners[-1]) * rules.variant.hand_size:
            if len(self._held[seat]) < rules.variant.hand_size:
                if (place := next(self._stock, None)) is None:
                    return
                self._held[seat].append(place)

    def _fill_unseen(self) -> None:
        """Any filling will do but one that makes a hand thrown face down a bura."""
        rules, deck = self._sketch.rules, self._deck
        unseen = [place for place in range(len(rules.deck)) if place not in deck]
        deck.update(zip(unseen, sorted(rules.deck - set(deck.values())), strict=True))
        hands = [places for places in self._laid if len(places) == rules.variant.hand_size]
        for hand in hands:
            swaps = [(ours, other) for ours in hand if ours in unseen for other in unseen]
            for ours, other in swaps if self._is_bura(hand) else ():
                deck[ours], deck[other] = deck[other], deck[ours]
                if not any(self._is_bura(each) for each in hands if ours in each or other in each):
                    break
                deck[ours], deck[other] = deck[other], deck[ours]

    def _is_bura(self, places: list[int]) -> bool:
        cards = frozenset(self._deck[place] for place in places)
        return self._sketch.rules.bura_kind(cards, self._sketch.trump_card.suit) is not None
