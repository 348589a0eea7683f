"""A referee for the stock's last round, which tries every layout by `bura_rules` alone."""

from functools import cache
from itertools import combinations, permutations

from bura_rules.cards import Cards
from bura_rules.variants import FIVE_CARD
from tests.support.games import random_positions, random_rules


def share_of(hand, side):
    return {side: 1, None: 0.5, 1 - side: 0}[hand.outcome.winner]


@cache
def solved(hand):
    """Side 0's share when both seats see every card."""
    if hand.outcome:
        return share_of(hand, 0)
    has_bura = any(hand.rules.bura_kind(held, hand.trump_card.suit) for held in hand.held)
    if max(hand.points) > 60 and not has_bura:
        return float(hand.points[0] > 60)
    best = hand.turn
    for move in hand.legal_moves():
        result = solved(bare(hand.play(move)))
        best = min(best, result) if hand.turn else max(best, result)
        if best == 1 - hand.turn:
            break
    return best


def bare(hand):
    return hand._replace(tricks=(), last_move=None, drawn=())


def layouts(hand, seat):
    """Every hand that looks the same from this seat, with two seats and open throws."""
    unseen = hand.held[1 - seat].union(hand.stock[:-1])
    for theirs in map(Cards, combinations(unseen, len(hand.held[1 - seat]))):
        held = (theirs, hand.held[1]) if seat else (hand.held[0], theirs)
        for stock in permutations(unseen - theirs):
            yield hand._replace(held=held, stock=(*stock, hand.trump_card))


def only_result(hands, seat):
    """The seat's share if it is the same in all of `hands`, whatever the other seat answers."""
    hands, results = list(hands), set()
    if hands[0].stock and not hands[0].outcome and hands[0].turn == seat:
        # It has seen a malyutka, and must answer alike in all of these.
        found = {only_result([h.play(m) for h in hands], seat) for m in hands[0].legal_moves()}
        return 1 if 1 in found else None if None in found else max(found)
    after_malyutka = {}
    for hand in hands:
        is_answered = hand.outcome or not hand.stock
        for after in [hand] if is_answered else map(hand.play, hand.legal_moves()):
            if after.stock and not after.outcome:
                after_malyutka.setdefault(after.trick.winning, []).append(after)
            else:
                results.add(abs(seat - solved(bare(after))))
            if len(results) > 1:
                return None
    results |= {only_result(each, seat) for each in after_malyutka.values()}
    return results.pop() if len(results) == 1 else None


def last_rounds(seeds, stock):
    for seed in seeds:
        rules = random_rules(FIVE_CARD, seed, raises=False)
        for match in () if rules.hides_throws else random_positions(rules, seed, hands=1):
            if match.to_act and len(match.hand.stock) == stock:
                yield match


def refereed(match, seat):
    """Each move that draws the stock's last cards, or None for waiting, and its only result."""
    hand = match.hand
    for move in hand.legal_moves() if seat == hand.turn else [None]:
        after = hand.play(move) if move else hand
        size = len(after.trick.winning) if after.trick.plays else 0
        if not after.stock or after.outcome or 2 * size >= len(after.stock):
            hands = (each.play(move) if move else each for each in layouts(hand, seat))
            yield move, only_result(hands, seat)
