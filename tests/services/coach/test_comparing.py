"""Why one move is better than another: known positions, and random ones before a referee."""

from itertools import combinations, islice

import numpy as np
import pytest

from benchmarks.coach.comparisons import choices, trials_in_hand
from benchmarks.coach.referee import Referee
from bura.v1 import comparison_pb2
from bura_coach.comparison_messages import comparison_message, retell
from bura_coach.engine.advising.advice import advice_from
from bura_coach.engine.comparing.causes import Cause, CauseCode
from bura_coach.engine.comparing.comparison import compare
from bura_coach.engine.comparing.wording import cause_text_of, text_of
from bura_coach.engine.evaluating.evaluation import evaluate
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.playing.player import budget_for
from bura_rules.cards import Cards, pretty
from bura_rules.deal import Deal
from bura_rules.house import House
from bura_rules.match import Match
from bura_rules.moves import Verb
from bura_rules.notation import parse_card, parse_move
from bura_rules.variants import FIVE_CARD, THREE_CARD, TWO_VS_TWO, Rules
from bura_rules.view import view_of

RULES = [
    Rules(THREE_CARD),
    Rules(FIVE_CARD),
    Rules(TWO_VS_TWO),
    Rules(THREE_CARD, house=House(deck=36, three_aces=True, draw="taker-last")),
    Rules(FIVE_CARD, house=House(throws="closed", molodka=True)),
]


def cards(text):
    return Cards(map(parse_card, text.split()))


def after(hands, trump, *moves, variant=THREE_CARD, score=(0, 0)):
    held, face_up = tuple(map(cards, hands)), parse_card(trump)
    stock = (*sorted(variant.deck.difference({face_up}, *held)), face_up)
    leader = int(moves[0][0]) if moves else 0
    match = Match(Rules(variant), score).deal(Deal(leader, held, stock))
    for move in moves:
        match = match.play(parse_move(move))
    return match


def judged(match, seat):
    info_set = InfoSet(view_of(match, seat), model.load())
    return info_set, evaluate(info_set, budget_for(info_set))


def compared(match, *texts):
    moves = [parse_move(text) for text in texts]
    return compare(*judged(match, moves[0].seat), *moves)


def codes(causes):
    return [cause.code.name for cause in causes]


FACING_A_TEN = after(["KH JH JC", "10C AS QS"], "QD", "1 lead 10C")
FACING_TWO = after(["KS AC JC", "AD QD JH"], "QS", "1 lead AD QD")


def test_it_names_the_cards_that_are_kept_together():
    found = compared(FACING_A_TEN, "0 throw JH")
    assert set(codes(found.causes)) == {"NEAR_MALYUTKA", "KEEPS_SUIT"}
    assert text_of(found, "en").startswith("Throw J♣, not J♥: it keeps K♥ J♥")
    assert "K♥ J♥" in text_of(found, "ka")


def test_it_says_what_the_better_move_gives_up():
    found = compared(FACING_TWO, "0 throw KS JC", "0 throw AC JC")
    assert text_of(found, "en").startswith(
        "Throw A♣ J♣, not K♠ J♣: it keeps the trump K♠. The price is that it"
    )
    points = next(cause for cause in found.gives_up if cause.code is CauseCode.SAVES_POINTS)
    assert (
        cause_text_of(points, found.better, True, "en") == "It gives away 27 points instead of 20."
    )


def test_moves_that_differ_only_in_name_are_a_tie():
    found = compared(
        after(["JH JC AD", "10S AS QS"], "QD", "1 lead AS"), "0 throw JH", "0 throw JC"
    )
    assert (found.gap.value, found.gap.is_tie, found.causes) == (0, True, [])
    assert text_of(found, "en").startswith("It is a tie: throw J")


def test_a_bura_is_never_tied_with_a_likely_win():
    found = compared(after(["AD 10D KD", "JS JH JC"], "QD"), "0 lead AD 10D")
    assert text_of(found, "en") == (
        "Put down the bura rather than lead A♦ 10♦: it wins the hand at once."
    )


def test_a_declaration_that_cannot_be_right_is_called_that():
    match = after(["QS KH JC", "JS AH AC"], "QD", "0 lead QS", "1 throw JS")
    assert "your pile cannot hold 31" in text_of(compared(match, "0 declare"), "en")


def test_an_accept_that_only_the_score_justifies_leads_with_the_score():
    hands, moves = ["JH QS JC", "AD 10D KS"], ["1 raise"]
    level = compared(after(hands, "QD", *moves), "0 accept", "0 fold")
    assert (level.better.verb, codes(level.causes)) == (Verb.FOLD, ["TOO_WEAK_TO_ACCEPT"])
    behind = compared(after(hands, "QD", *moves, score=(5, 10)), "0 accept", "0 fold")
    assert text_of(behind, "en").startswith("Accept rather than fold: at this score")


def test_a_wrong_card_meets_the_best_card_even_when_a_raise_is_due():
    match = after(["AD 10D JC", "AS JH JS"], "QD", "1 lead AS")
    info_set, evaluation = judged(match, 0)
    raising, best, *_ = (each.move for each in advice_from(info_set, evaluation).moves)
    assert raising.verb is Verb.RAISE
    assert compare(info_set, evaluation, parse_move("0 throw AD")).better == best
    assert compare(info_set, evaluation, best).better == raising


@pytest.mark.parametrize("rules", RULES, ids=range(len(RULES)))
def test_no_comparison_contradicts_the_advice_the_cards_or_the_playouts(rules):
    hands = range(10 if rules.variant is THREE_CARD else 3)
    trials = [each for number in hands for each in trials_in_hand(rules, 0.4, number)]
    assert [fault for each in trials for fault in each.faults] == []
    steady = [each.is_steady for each in trials if each.is_steady is not None]
    assert sum(steady) >= 0.7 * len(steady) > 0


def test_the_referee_notices_a_false_cause_figure_or_sentence():
    info_set, evaluation = judged(FACING_TWO, 0)
    true = compare(info_set, evaluation, parse_move("0 throw KS JC"), parse_move("0 throw AC JC"))
    advice, text = advice_from(info_set, evaluation), text_of(true, "en")

    def faults(found=true, said=text):
        return Referee(FACING_TWO, found, np.random.default_rng(1)).faults(advice, said)

    assert not faults()
    assert faults(true._replace(causes=true.gives_up, gives_up=true.causes))
    assert faults(true._replace(causes=[Cause(CauseCode.NEAR_BURA, 0.1, 0.4, 0)]))
    assert faults(true._replace(gap=true.gap._replace(better_chance=0.9)))
    for lie in ("It keeps A♣.", "It gives away 26 points instead of 20.", "They hold J♥."):
        assert faults(said=lie)


def endings():
    """Five-card choices between a forced win and a forced loss."""
    for number in range(200):
        for match, move in choices(Rules(FIVE_CARD), number, 1, np.random.default_rng(number)):
            if len(match.hand.stock) <= 2 and not match.hand.stakes.unanswered:
                info_set, evaluation = judged(match, move.seat)
                best, *_, worst = [*evaluation.moves] * 2
                if evaluation.gaps[worst].value == 1:
                    yield match, info_set, evaluation, info_set.plays[best], info_set.plays[worst]


def test_a_proved_ending_shows_the_opponents_cards_and_lines_that_can_be_played():
    stocks = set()
    for match, info_set, evaluation, best, worst in islice(endings(), 25):
        found = compare(info_set, evaluation, best, worst)
        text, hand = text_of(found, "en"), match.hand
        referee = Referee(match, found, np.random.default_rng(1))
        assert referee.faults(advice_from(info_set, evaluation), text) == []
        assert pretty(hand.held[1 - best.seat].union(hand.stock[:-1])) in text
        assert found.ending.better or hand.stock
        stocks.add(len(hand.stock))
        kept = comparison_message(found)
        retell(kept, "ka")
        assert kept == comparison_message(found, "ka")
    assert stocks == {0, 2}


@pytest.mark.parametrize("rules", RULES[:3], ids=range(3))
def test_any_two_moves_are_told_in_each_language_and_can_be_told_again(rules):
    rng, told = np.random.default_rng(3), 0
    for number in range(4):
        for match, move in choices(rules, number, 0.25, rng):
            info_set, evaluation = judged(match, move.seat)
            legal = info_set.hand.legal_moves
            for pair in combinations(dict.fromkeys([*legal[:2], *legal[-2:]]), 2):
                found = compare(info_set, evaluation, *pair)
                kept = comparison_message(found)
                assert not kept.text
                for language in ("en", "ka"):
                    retell(kept, language)
                    assert kept == comparison_message(found, language)
                    assert kept.text.isascii() <= (language == "en")
                told += 1
    assert told > 15


@pytest.mark.parametrize("code", CauseCode)
def test_every_code_is_in_the_api_and_has_its_sentences(code):
    assert comparison_pb2.CauseCode.Value(f"CAUSE_CODE_{code.name}")
    move = parse_move("0 throw JC")
    for is_exact, is_price, other in np.ndindex(2, 2, 2):
        cause = Cause(code, 0.1, 0.6, 0.6 * other, cards("KH JH"), cards("6C" * other), is_exact)
        english, georgian = (cause_text_of(cause, move, is_price, tag) for tag in ("en", "ka"))
        assert english[0].isupper()
        assert georgian != english
