"""What the coach gives as certain, against a referee that tries everything by `bura_rules`."""

import random
from collections import Counter

import pytest

from bura_coach.engine.evaluating.proofs import Certainty, proofs, reaches
from bura_coach.engine.kernel.playouts import WAIT
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_rules.cards import Cards, points_of
from bura_rules.moves import Move, Verb
from bura_rules.variants import VARIANTS, side_of
from bura_rules.view import view_of
from tests.support.games import random_positions, random_rules
from tests.support.last_rounds import last_rounds, refereed

pytestmark = pytest.mark.kernel


def proofs_for(match, seat):
    """By move, or None for waiting."""
    info_set = InfoSet(view_of(match, seat), model.load())
    proved = proofs(info_set, list(info_set.plays) or [WAIT])
    return info_set, {info_set.plays.get(number): each for number, each in proved.items()}


def check_last_round(match, tally):
    for seat in range(2):
        proved = proofs_for(match, seat)[1]
        for move, truth in refereed(match, seat):
            assert truth == (proved[move].win_chance if move in proved else None), (match, move)
            tally[truth] += 1


def test_the_last_round_is_proved_just_when_every_layout_ends_alike():
    tally = Counter()
    for match in (*last_rounds(range(16), stock=2), *last_rounds(range(3), stock=4)):
        check_last_round(match, tally)
    assert tally.keys() >= {0, 1, None}


def redealt(hand, seat, rng):
    """A hand that looks the same from this seat. Half of the time it has long suits."""
    plays = [play for trick in hand.tricks for play in trick.plays]
    is_hidden = hand.rules.hides_throws
    thrown = [p for p in plays if is_hidden and p.verb is Verb.THROW and p.seat != seat]
    others = [other for other in range(len(hand.held)) if other != seat]
    places = [*(hand.held[other] for other in others), *(play.cards for play in thrown)]
    unseen = sorted(Cards(hand.stock).union(*places) - {hand.trump_card})
    rng.shuffle(unseen)
    if rng.random() < 0.5:
        first = rng.choice([hand.trump_card.suit, *{card.suit for card in unseen}])
        unseen.sort(key=lambda card: card.suit is first)
    dealt = {}
    for cards in rng.sample(places, len(places)):
        fixed = cards & {hand.trump_card}
        dealt[cards] = fixed | {unseen.pop() for _ in cards - fixed}
    points = list(hand.points)
    points[side_of(seat)] += sum(points_of(dealt[p.cards]) - points_of(p.cards) for p in thrown)
    return hand._replace(
        held=tuple(dealt.get(cards, cards) for cards in hand.held),
        stock=(*unseen, hand.trump_card) if hand.stock else (),
        points=tuple(points),
    )


def played_against(hand, winner, declares, rng):
    """The losing side takes every bura and tries to take every trick. The other only declares."""
    while not hand.outcome:
        moves = hand.legal_moves()
        if side_of(hand.turn) != winner:
            liked = [m for m in moves if m.verb is Verb.BURA]
            liked = liked or [m for m in moves if m.verb in (Verb.BEAT, Verb.MALYUTKA)]
        else:
            liked = [m for m in moves if m == Move(hand.turn, Verb.DECLARE) and declares]
        hand = hand.play(rng.choice(liked or moves))
    return hand.outcome.winner


def check_points(match, seat, rng, tally, deals=12):
    info_set, proved = proofs_for(match, seat)
    for number, move in info_set.plays.items() or [(WAIT, None)]:
        if reached := reaches(info_set, number):
            assert proved[move].win_chance == reached.is_ours
            winner = side_of(seat) ^ (not reached.is_ours)
            declares = proved[move].certainty is Certainty.PROVED_WITH_BEST_PLAY
            for _ in range(deals):
                hand = redealt(match.hand, seat, rng)
                after = hand.play(move) if move else hand
                assert played_against(after, winner, declares, rng) == winner, (hand, move)
            tally[reached.is_ours, move is None] += 1


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=list(VARIANTS))
def test_a_trick_that_reaches_the_goal_wins_however_the_cards_lie(variant):
    rng, tally = random.Random(1), Counter()
    for seed in range(15):
        for match in random_positions(random_rules(variant, seed, raises=False), seed, hands=1):
            for seat in {match.hand.turn, seed % variant.seats} if match.to_act else ():
                check_points(match, seat, rng, tally, deals=3)
    assert len(tally) == 4


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=list(VARIANTS))
def test_a_last_beat_that_plainly_reaches_the_goal_is_proved(variant):
    found = 0
    for seed in range(120):
        for match in random_positions(random_rules(variant, seed, raises=False), seed, hands=1):
            hand, seat = match.hand, match.hand.turn
            if match.to_act and hand.trick.answers_due == 1:
                pile = view_of(match, seat).hand.piles[side_of(seat)].points
                for move in (move for move in hand.legal_moves() if move.verb is Verb.BEAT):
                    after, total = hand.play(move), pile + points_of(hand.trick.cards | move.cards)
                    may_declare = variant.has_declaring and not after.outcome
                    has_no_bura = len(after.held[0]) < variant.hand_size
                    if total >= 31 if may_declare else total > 60 and has_no_bura:
                        assert proofs_for(match, seat)[1][move].win_chance == 1
                        found += 1
    assert found >= 10
