"""Matches for tests: the worked cases, written ones and random ones."""

import json
import random
from pathlib import Path

from bura_rules.cards import Suit, card_of
from bura_rules.deal import Deal
from bura_rules.errors import IllegalMove
from bura_rules.house import HOUSE_RULES, house_of
from bura_rules.match import Match
from bura_rules.moves import STAKE_VERBS, Verb
from bura_rules.notation import parse_card, parse_move
from bura_rules.variants import TARGET_RANGE, VARIANTS, Rules

CASES = Path(__file__).parents[1] / "libs" / "rules" / "cases"
RARE_VERBS = (*STAKE_VERBS, Verb.DECLARE)


def read_cases(name):
    return [json.loads(line) for line in (CASES / name).read_text().splitlines()]


def cards(text):
    return frozenset(map(parse_card, text.split()))


def written(variant, hands, trump, *moves, stock="", leader=0, score=(0, 0), **terms):
    """A match with these hands. The stock starts with `stock` and ends with `trump`."""
    rules = Rules(VARIANTS[variant], **terms)
    held = tuple(map(cards, hands))
    top, last = [parse_card(card) for card in stock.split()], parse_card(trump)
    rest = sorted(rules.deck.difference(*held, top, [last]))
    match = Match(rules, score).deal(Deal(leader, held, (*top, *rest, last)))
    for move in moves:
        match = match.play(parse_move(move))
    return match


def random_house(variant, rng):
    taken = [rule for rule in HOUSE_RULES.values() if rule.is_taken_by(variant)]
    return house_of(variant, {rule.name: rng.choice(rule.values) for rule in taken})


def random_rules(variant, seed, **terms):
    """The standard game for one seed in three, and otherwise any target and mix of house rules."""
    if seed % 3 == 0:
        return Rules(variant, **terms)
    rng = random.Random(seed)
    return Rules(variant, rng.choice(TARGET_RANGE), house=random_house(variant, rng), **terms)


def random_deal(match, rng):
    variant = match.rules.amended_variant
    leader = rng.randrange(variant.seats) if match.next_leader is None else match.next_leader
    return Deal.from_deck(variant, leader, rng.sample(sorted(variant.deck), len(variant.deck)))


def random_move(match, rng):
    """Mostly cards, so that hands run long enough to reach their ends."""
    moves = match.legal_moves()
    weights = [0.1 if m.verb in RARE_VERBS and m.verb is not Verb.ACCEPT else 1 for m in moves]
    return rng.choices(moves, weights)[0]


def random_positions(rules, seed, hands=None):
    """Every position of one random match, or of its first `hands` hands."""
    rng = random.Random(seed)
    match = Match(rules)
    while not match.is_over and match.hand_number != hands:
        match = match.deal(random_deal(match, rng))
        yield match
        while match.to_act:
            match = match.play(random_move(match, rng))
            yield match


def cards_hidden_from(hand, seat):
    hidden = set(hand.stock).union(*(held for s, held in enumerate(hand.held) if s != seat))
    counted = hand.outcome and hand.outcome.end.counts_piles
    face_down = hand.rules.variant.name == "three-card" or hand.rules.house.throws == "closed"
    if face_down and not counted:
        plays = [play for trick in hand.tricks for play in trick.plays]
        hidden.update(*(p.cards for p in plays if p.verb is Verb.THROW and p.seat != seat))
    return sorted(hidden - {hand.trump_card})


def twin_matches(rules, seed, length, seat):
    """A random match, and the same with the cards hidden from `seat` shuffled, if that is legal."""
    rng = random.Random(seed)
    deal = random_deal(Match(rules), rng)
    match, moves = Match(rules).deal(deal), []
    while match.to_act and len(moves) < length:
        moves.append(random_move(match, rng))
        match = match.play(moves[-1])
    hidden = cards_hidden_from(match.hand, seat)
    swaps = dict(zip(hidden, rng.sample(hidden, len(hidden)), strict=True))

    def swapped(cards):
        return type(cards)(swaps.get(card, card) for card in cards)

    twin = Match(rules).deal(
        Deal(deal.leader, tuple(map(swapped, deal.hands)), swapped(deal.stock))
    )
    try:
        for move in moves:
            twin = twin.play(move._replace(cards=swapped(move.cards)))
    except IllegalMove as error:  # The swap turned a face-down throw into a bura.
        assert "bura" in str(error)  # noqa: PT017
        return match, None
    return match, twin


def renamed_matches(variant, seed):
    """A random position, the same with all four suits renamed, and what renames a move."""
    rng, rules = random.Random(seed), random_rules(variant, seed)
    deal, names = random_deal(Match(rules), rng), rng.sample(list(Suit), 4)

    def renamed(cards):
        return type(cards)(card_of(card.rank, names[card.suit]) for card in cards)

    def renamed_move(move):
        return move._replace(cards=renamed(move.cards))

    match = Match(rules).deal(deal)
    twin = Match(rules).deal(
        Deal(deal.leader, tuple(map(renamed, deal.hands)), renamed(deal.stock))
    )
    for _ in range(rng.randrange(len(rules.deck)) * (seed % 5 > 0)):
        if match.play(move := random_move(match, rng)).to_act:
            match, twin = match.play(move), twin.play(renamed_move(move))
    return match, twin, renamed_move
