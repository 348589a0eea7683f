from bura_rules.moves import Verb
from bura_rules.view import SeenDraw, SeenPile, SeenPlay, view_of
from tests.support.games import cards, written

HANDS = ["AS KS QH", "10S JD JH"]
TRICK = ("0 lead AS KS", "1 throw JD JH")


def test_a_three_card_throw_is_seen_only_by_the_thrower():
    match = written("three-card", HANDS, "JC", *TRICK)
    for seat in (0, None):
        hand = view_of(match, seat).hand
        assert hand.last_move == SeenPlay(1, Verb.THROW, cards(""), unseen=2)
        assert hand.piles[0] == SeenPile(cards("AS KS"), unseen=2)
    assert view_of(match, 1).hand.piles[0] == SeenPile(cards("AS KS JD JH"), unseen=0)


def test_a_five_card_throw_is_public():
    match = written("five-card", ["AS KS QH 6H 7H", "10S JD JH 6D 7D"], "JC", *TRICK)
    assert view_of(match, None).hand.piles[0].points == 19


def test_throwing_on_a_malyutka_hides_only_the_added_cards():
    match = written(
        "three-card", ["AS KS QH", "AD KD QD"], "JC", "0 lead AS", "1 malyutka", "0 throw KS QH"
    )
    assert view_of(match, 1).hand.piles[1] == SeenPile(cards("AS AD KD QD"), unseen=2)


def test_counting_shows_the_piles_and_a_fold_does_not():
    declared = written("three-card", HANDS, "JC", *TRICK, "0 declare")
    folded = written("three-card", HANDS, "JC", *TRICK, "0 raise", "1 fold")
    assert view_of(declared, 0).hand.piles[0] == SeenPile(cards("AS KS JD JH"), unseen=0)
    assert view_of(folded, 0).hand.piles[0] == SeenPile(cards("AS KS"), unseen=2)


def test_a_seat_sees_its_own_draw_once():
    match = written("three-card", HANDS, "JC", *TRICK, stock="AD KD QD AH")
    assert view_of(match, 1).hand.draws == (
        SeenDraw(0, 2, cards("")),
        SeenDraw(1, 2, cards("KD AH")),
    )
    raised = written("three-card", HANDS, "JC", *TRICK, "0 raise")
    assert view_of(raised, 1).hand.draws == ()
