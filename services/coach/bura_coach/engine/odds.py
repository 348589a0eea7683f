"""First-trick odds, counted exactly."""

from itertools import combinations
from math import comb
from typing import NamedTuple

from bura_rules.cards import Card, Cards, Rank, Suit, card_of, pretty, suit_shared_by
from bura_rules.errors import ImpossibleView
from bura_rules.notation import parse_card
from bura_rules.variants import Variant

_USUAL_LEADS = ("A", "10", "K", "Q", "J", "A 10", "Q J", "A 10 K", "K Q J")


class Odds(NamedTuple):
    total: int
    """The hands that one opponent may hold."""
    beaten: dict[str, int]
    """By lead, how many of them can cover it."""


def usual_odds(variant: Variant) -> Odds:
    """For a leader who holds no trump, and no other card of the suit led."""
    trump_card = card_of(Rank.JACK, Suit.CLUBS)
    spare = [card for card in sorted(variant.deck) if card.suit is Suit.HEARTS]
    beaten = {}
    for name in _USUAL_LEADS:
        lead = frozenset(parse_card(rank + "S") for rank in name.split())
        hand = lead.union(spare[: variant.hand_size - len(lead)])
        beaten[name] = _covering_hands(variant, hand, trump_card, lead)
    return Odds(_total(variant), beaten)


def odds_for(variant: Variant, hand: Cards, trump_card: Card, lead: Cards | None = None) -> Odds:
    """For `lead`, or without one for every lead that the hand has."""
    if foreign := {*hand, trump_card} - variant.deck:
        raise ImpossibleView(f"The {variant.name} deck has no {pretty(foreign)}.")
    if len(hand) != variant.hand_size:
        raise ImpossibleView(
            f"A {variant.name} hand has {variant.hand_size} cards, not {len(hand)}."
        )
    if trump_card in hand:
        raise ImpossibleView(f"{trump_card.pretty} cannot be both face up and in the hand.")
    if lead and not (lead <= hand and suit_shared_by(lead) is not None):
        raise ImpossibleView("A lead is cards of one suit, from the hand.")
    sets = (frozenset(c) for size in range(len(hand)) for c in combinations(sorted(hand), size + 1))
    leads = [lead] if lead else [cards for cards in sets if suit_shared_by(cards) is not None]
    return Odds(
        _total(variant),
        {
            " ".join(map(repr, sorted(cards))): _covering_hands(variant, hand, trump_card, cards)
            for cards in leads
        },
    )


def _total(variant: Variant) -> int:
    return comb(len(variant.deck) - variant.hand_size - 1, variant.hand_size)


def _covering_hands(variant: Variant, hand: Cards, trump_card: Card, lead: Cards) -> int:
    unseen, suit = variant.deck - hand - {trump_card}, min(lead).suit
    same_suit = sorted(card for card in unseen if card.suit is suit)
    trumps = sum(card.suit is trump_card.suit and card.suit is not suit for card in unseen)
    others = len(unseen) - len(same_suit) - trumps
    hands = 0
    for size in range(variant.hand_size + 1):
        for held in combinations(same_suit, size):
            beaten = 0  # From the top down, each led card takes the best card left that beats it.
            for led in sorted(lead):
                beaten += beaten < size and held[beaten] < led
            rest = variant.hand_size - size
            needed = range(len(lead) - beaten, rest + 1)
            hands += sum(comb(trumps, used) * comb(others, rest - used) for used in needed)
    return hands
