"""Choosing house rules, and what a seat is told of them. The worked cases check the play."""

import pytest

from bura_rules.errors import IllegalMove, Malformed
from bura_rules.house import HOUSE_RULES, STANDARD, House, house_of, parse_house
from bura_rules.notation import parse_move
from bura_rules.sketch import Sketch
from bura_rules.variants import FIVE_CARD, THREE_CARD, TWO_VS_TWO, VARIANTS, BuraKind
from bura_rules.view import view_of
from tests.support.games import written


def test_flags_and_records_say_the_same_in_any_letter_case():
    house = House(three_aces=True, draw="taker-last", deck=36)
    assert parse_house(THREE_CARD, ["Three-Aces=TRUE", " draw = Taker-Last", "deck=36"]) == house
    assert house_of(THREE_CARD, {"THREE_ACES": True, "draw": "TAKER-LAST", "deck": 36}) == house
    assert house.as_json() == {"three_aces": True, "draw": "taker-last", "deck": 36}


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=list(VARIANTS))
def test_what_a_variant_plays_anyway_may_be_written(variant):
    standard = {name: rule.standard_in(variant) for name, rule in HOUSE_RULES.items()}
    assert house_of(variant, standard) == STANDARD


@pytest.mark.parametrize(
    ("variant", "texts", "told"),
    [
        (FIVE_CARD, ["jokers=true"], "not a house rule.*molodka=false.true.*throws=open.closed"),
        (FIVE_CARD, ["draw=last"], "draw is taker-first or taker-last, not 'last'"),
        (FIVE_CARD, ["molodka"], "molodka is false or true, not ''"),
        (FIVE_CARD, ["three_aces=true"], "five-card does not take three_aces=true.*crawford="),
        (FIVE_CARD, ["deck=20"], "five-card does not take deck=20"),
        (TWO_VS_TWO, ["throws=closed"], "two-vs-two does not take throws=closed"),
        (THREE_CARD, ["deck=36", "deck=20"], "deck is given two values"),
    ],
)
def test_a_bad_choice_is_refused_with_the_choices(variant, texts, told):
    with pytest.raises(Malformed, match=told):
        parse_house(variant, texts)


@pytest.mark.parametrize(
    ("held", "kind"),
    [
        ("AC KC QC", BuraKind.TRUMPS),
        ("AS KS QS", BuraKind.MOLODKA),
        ("AS AH AC", BuraKind.THREE_ACES),
    ],
)
def test_a_bura_is_named_to_its_holder_and_to_others_once_it_is_down(held, kind):
    match = written("three-card", [held, "JS JH JD"], "JC", house=House(True, True))
    assert [view_of(match, seat).hand.bura_kind for seat in (0, 1, None)] == [kind, None, None]
    over = match.play(parse_move("0 bura"))
    assert [view_of(over, seat).hand.bura_kind for seat in (0, 1, None)] == [kind] * 3


def test_the_view_tells_of_crawford_and_so_does_the_refusal():
    hands, house = ["AC KC QC", "JS JH JD"], House(crawford=True)
    match = written("three-card", hands, "JC", score=(0, 2), target=3, house=house)
    assert (view_of(match, 0).hand.is_crawford, view_of(match, 0).crawford_played) == (True, False)
    with pytest.raises(IllegalMove, match="Crawford"):
        match.play(parse_move("0 raise"))
    after = view_of(match.play(parse_move("0 bura")).deal(match.hand.deal._replace(leader=1)), 1)
    assert (after.hand.is_crawford, after.crawford_played) == (False, True)
    assert parse_move("1 raise") in after.hand.legal_moves


def test_a_whole_hand_thrown_face_down_is_never_sketched_as_a_bura():
    moves = "0 lead AH 10H KH", "1 throw JH JD JC"
    match = written("three-card", ["AH 10H KH", "JH JD JC"], "JS", *moves, stock="QH KD QD KC QC")
    hand = view_of(match, 0).hand
    tricks = (hand.tricks[0].plays, ())
    sketch = Sketch(match.rules, 0, (0, 0), hand.cards, hand.trump_card, 0, tricks)
    assert sketch.completed().hand.piles == hand.piles
