"""A hand played with real cards, as one player saw it."""

import random

import pytest

from bura_rules.errors import ImpossibleView, Malformed
from bura_rules.house import House
from bura_rules.moves import Verb
from bura_rules.notation import parse_card
from bura_rules.observed import MAX_MOVES, Observed, infer
from bura_rules.possible_moves import drawable_cards, possible_moves
from bura_rules.seen_notation import parse_cards, parse_seen_moves
from bura_rules.variants import VARIANTS, Rules
from bura_rules.view import SeenPlay, view_of
from tests.support.games import cards, random_rules, written
from tests.support.observing import histories, moves_text, observed_by

each_variant = pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
WHOLE_STOCK = (
    "0 lead AH 10H KH; 1 throw ? ? ?; 0 lead AD 10D KD; 1 throw ? ? ?; 0 lead QH; 1 throw ?"
)


def seen(hand, moves, variant="three-card", trump="QC", seat=0, score=(0, 0), **house):
    rules = Rules(VARIANTS[variant], house=House(**house))
    return Observed(
        rules, seat, parse_cards(hand), parse_card(trump), parse_seen_moves(moves), score
    )


def random_hands(variant, seeds=12):
    for seed in range(seeds):
        for history in histories(random_rules(variant, seed), seed, hands=3):
            yield history, random.Random(seed + len(history)).randrange(variant.seats)


@each_variant
def test_the_view_is_the_one_that_the_whole_match_gives(variant):
    endings = set()
    for history, seat in random_hands(variant):
        observed, true = observed_by(seat, history), view_of(history[-1], seat)
        assert parse_seen_moves(moves_text(observed)) == observed.moves
        view, missing, _ = infer(observed)
        assert not missing
        if true.hand.to_act or not true.rules.hides_throws:
            assert view == true._replace(hand_number=1, hand=true.hand._replace(draws=()))
            continue
        endings.add(view.hand.outcome)
        assert not view.hand.to_act
        assert view.hand.outcome in (None, true.hand.outcome)
        assert view.score == (true.score if view.hand.outcome else observed.score)
        named = frozenset().union(*(move.cards for move in observed.moves))
        assert all(pile.cards <= named for pile in view.hand.piles)
    assert variant.name != "three-card" or (None in endings and len(endings) > 2)


@each_variant
def test_every_move_that_another_seat_has_is_listed_as_possible(variant):
    verbs = set()
    for history, seat in random_hands(variant):
        hand = history[-1].hand
        listed = {(m.seat, m.verb): m for m in possible_moves(infer(observed_by(seat, history)))}
        assert {mover for mover, _ in listed} == set(hand.to_act) - {seat}
        for move in hand.legal_moves():
            if move.seat != seat:
                verbs.add(move.verb)
                is_whole_hand = move.verb in (Verb.BURA, Verb.MALYUTKA)
                laid = hand.held[move.seat] if is_whole_hand else move.cards
                kind = listed[move.seat, move.verb]
                assert kind.min_cards <= len(laid) <= kind.max_cards
                assert kind.face_down == (move.verb is Verb.THROW and hand.rules.hides_throws)
                assert kind.face_down or laid <= kind.cards
                assert not kind.one_suit or len({card.suit for card in laid}) == 1
    assert verbs >= {Verb.LEAD, Verb.BEAT, Verb.THROW, Verb.RAISE, Verb.ACCEPT, Verb.FOLD}


@each_variant
def test_a_garbled_hand_is_refused_or_is_one_that_could_be(variant):
    rng, refusals, blamed_too_early = random.Random(1), set(), 0
    for history, seat in random_hands(variant, seeds=4):
        observed = observed_by(seat, history)
        laid = frozenset(rng.sample(sorted(variant.deck), rng.randrange(3)))
        noise = SeenPlay(rng.randrange(4), rng.choice(list(Verb)), laid, rng.choice([0, 0, 1, 9]))
        moves = list(observed.moves)
        place = rng.randint(0, len(moves))
        moves[place : place + rng.randrange(2)] = [noise]
        try:
            view = infer(observed._replace(moves=tuple(moves))).view
        except ImpossibleView as error:
            refusals.add(error.fault)
            blamed_too_early += 0 < error.move_number <= place
        else:
            plays = [p for trick in (*view.hand.tricks, view.hand.trick) for p in trick.plays]
            assert plays == [move for move in moves if move.size or move in plays]
    assert len(refusals) > 4
    assert not blamed_too_early


@pytest.mark.parametrize(
    ("observed", "fault", "at_fault", "move"),
    [
        (seen("AS QD AH", "0 lead AH; 1 throw ?"), "CARD_REPEATED", "AH", 0),
        (seen("AS QD JC", "0 lead AH; 1 beat AH"), "CARD_REPEATED", "AH", 2),
        (seen("AS QD 9C", ""), "CARD_NOT_IN_DECK", "9C", 0),
        (seen("AS QD JC", "0 lead 6H"), "CARD_NOT_IN_DECK", "6H", 1),
        (seen("AS QD QC", ""), "TRUMP_CARD_MISPLACED", "QC", 0),
        (seen("AS QD JC", "0 lead AH; 1 beat QC"), "TRUMP_CARD_MISPLACED", "QC", 2),
        (seen("AS QD JC", WHOLE_STOCK, draw="taker-last"), "TRUMP_CARD_MISPLACED", "QC", 0),
        (seen("AS QD JC", "0 lead AH"), "TOO_MANY_CARDS", "", 0),
        (seen("AS QD JC", "0 lead AH; 1 throw JH"), "MUST_BE_FACE_DOWN", "JH", 2),
        (seen("AS QD JC", "1 lead AH; 0 throw ?"), "MUST_BE_FACE_UP", "", 2),
        (seen("", "0 lead AH; 1 throw ?", "five-card"), "MUST_BE_FACE_UP", "", 2),
        (seen("AS QD JC", "0 lead KH; 1 beat QH"), "DOES_NOT_COVER", "QH", 2),
        (seen("AS QD JC", "1 lead KH KD"), "MIXED_SUITS", "KH KD", 1),
        (seen("AS QD JC", "0 lead AH; 1 throw ? ?"), "WRONG_CARD_COUNT", "", 2),
        (seen("AS QD JC", "0 lead AH; 1 throw ?; 1 lead KH"), "NOT_YOUR_TURN", "KH", 3),
        (seen("AS QD JC", "1 raise; 1 lead KH"), "NOT_YOUR_TURN", "KH", 2),
        (seen("AS QD", "0 lead AH; 1 malyutka"), "NOT_A_MALYUTKA", "", 2),
        (seen("AS QD", "0 lead AH; 1 malyutka KS QS JD"), "NOT_A_MALYUTKA", "KS QS JD", 2),
        (seen("AS QD JH", "1 lead AC 10C KC"), "MUST_CALL_BURA", "AC 10C KC", 1),
        (seen("AS QD JC", "0 raise; 1 fold; 0 lead AH"), "HAND_OVER", "AH", 3),
        (seen("AS QD JC", "2 lead AH"), "NO_SUCH_SEAT", "", 1),
        (seen("AS QD JC", "", score=(11, 0)), "MATCH_OVER", "", 0),
        (seen("AS QD JC", "0 raise;" * (MAX_MOVES + 1)), "MALFORMED", "", 0),
    ],
)
def test_an_impossible_position_is_refused_with_what_is_at_fault(observed, fault, at_fault, move):
    with pytest.raises(ImpossibleView) as caught:
        infer(observed)
    error = caught.value
    assert (error.fault.name, set(error.cards), error.move_number) == (fault, cards(at_fault), move)
    assert all(card.pretty in str(error) or repr(card) in str(error) for card in error.cards)


def test_cards_that_were_drawn_are_asked_for():
    inferred = infer(seen("AS", "0 lead AH KH; 1 throw ? ?"))
    assert (inferred.cards_missing, inferred.view.hand.cards) == (2, cards("AS"))
    assert (inferred.view.hand.to_act, inferred.view.hand.legal_moves) == ((0,), ())
    assert drawable_cards(inferred) == VARIANTS["three-card"].deck - cards("AS AH KH QC")
    assert drawable_cards(infer(seen("AS QD", WHOLE_STOCK, draw="taker-last"))) == cards("QC")


def test_only_what_the_unseen_cards_allow_is_possible():
    def verbs(*arguments, **house):
        return [move.verb.value for move in possible_moves(infer(seen(*arguments, **house)))]

    assert verbs("AS QD", "0 lead AH") == ["beat", "throw", "bura", "malyutka", "raise"]
    assert verbs("10C KC", "0 lead AC") == ["throw", "malyutka", "raise"]
    assert verbs("10C KC", "0 lead AC", malyutka="lead-only") == ["throw", "raise"]
    assert verbs("AS QD JC", "0 raise") == ["accept", "fold", "raise"]
    assert verbs("AS QD JC", "1 lead AH; 0 throw JH") == ["lead", "bura", "declare", "raise"]


def test_a_malyutka_is_answered_with_the_cards_already_laid():
    moves = ("0 lead AH", "1 malyutka")
    true = view_of(written("three-card", ["AH KC JC", "KH QH JH"], "QC", *moves), 0)
    assert infer(seen("KC JC", "0 lead AH; 1 malyutka KH QH JH")).view == true


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff 0 LEAD ah,Th ;1 throw ??;",
        "0 lead A♥ 10♥\r\n1 throw ? ?\r\n",
        "0 lead AH, 10H, 1 throw ?, ?",
    ],
)
def test_moves_may_be_typed_in_any_ordinary_way(text):
    assert parse_seen_moves(text) == parse_seen_moves("0 lead AH 10H; 1 throw ? ?")


def test_an_unreadable_move_is_named():
    with pytest.raises(Malformed, match=r"Move 2: '1H' is not a card"):
        parse_seen_moves("0 lead AH; 1 throw 1H")
