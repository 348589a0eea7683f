"""One notation, which the rules and the Python client read alike."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bura_client import notation as client
from bura_notation import CALL_NAMES, NotationError, read_moves
from bura_notation.vocabulary import RANKS, SUITS
from bura_rules.cards import ALL_CARDS
from bura_rules.errors import Malformed
from bura_rules.moves import Verb
from bura_rules.notation import parse_card, parse_move
from bura_rules.replay import BadRecord, replay, replay_json
from bura_rules.seen_notation import parse_cards, parse_seen_moves
from tests.cli.sample_records import LINE, RECORD
from tests.support.processes import ROOT


def read_by_both(text):
    cards = client.cards_text(client.parse_cards(text))
    assert set(cards.split()) == set(map(repr, parse_cards(text)))
    return cards


def move_read_by_both(text):
    move = client.move_text(client.parse_move(text))
    assert str(parse_move(text, seat=1)) == f"1 {move}"
    return move


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("AS, 10h,q♦", "AS 10H QD"),
        ("\ufeffA♠\ufe0f\u00a0t♡ 9❤\ufe0f \u200b ♣J", "AS 10H 9H JC"),
        ("К♠ д♥ В♦ А♣", "KS QH JD AC"),
        ("Тп Кч 10б ТТ кк", "AS KH 10D AC KC"),
        ("туз пик, 9 червей Дама бубен шестерка крести", "AS 9H QD 6C"),
        ("ყვავის ტუზი, მეფე გული ტ♦ ვჯ", "AS KH AD JC"),
        ("ace of spades, 10 H ＫＤ", "AS 10H KD"),
        ("", ""),
    ],
)
def test_cards_as_people_type_them(typed, meant):
    assert read_by_both(typed) == meant


@pytest.mark.parametrize("language", ["en", "ru", "ka"])
def test_the_words_that_the_product_shows_are_read(language):
    words = json.loads((ROOT / "libs/words/bura_words" / language / "game.json").read_text())

    def chosen(select, card):
        names = dict(re.findall(r"(\w+) \{(.*?)\}", select[2]))
        return names.get(getattr(card, select[1]).name, names["other"])

    for card in ALL_CARDS:
        name = re.sub(r"\{(\w+), select, (.*?\})\}", lambda s, c=card: chosen(s, c), words["card"])
        assert read_by_both(name) == repr(card)
        assert parse_card(f"{card.rank.label} {words['suits'][card.suit.name]}") is card
    for verb in Verb:
        assert move_read_by_both(words["verbs"][verb.name]) == verb.value
    calls = "; ".join(f"0 {words['calls'][call]}!" for call in CALL_NAMES.values())
    assert [move.call for move in read_moves(calls)] == "davi se chari panji shashi".split()  # noqa: SIM905


def test_no_rank_and_suit_run_together_into_another_card():
    for rank, label in RANKS.items():
        for suit, letter in SUITS.items():
            if rank not in ("t", "т"):
                assert repr(parse_card(rank + suit)) == label + letter, rank + suit


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("Т♠", "it has the Cyrillic letter Т, which is the ace, and that looks like the Latin"),
        ("ТH", "Write AH or 10H."),
        ("Tп", "it has the Latin letter T, which is the ten"),
        ("КС", "the Cyrillic letter С is no suit"),
        ("10Н", "the Cyrillic letter Н is no suit"),
        ("B♠", "the Latin letter B is no rank"),
        ("კჰ", "the Georgian letter კ is no rank"),
        ("туз пeк", "'пeк', with the Latin letter e, is no suit"),
        ("туз", "it has no suit"),
        ("1H", "'1H' is not a card. Write cards like"),
        ("\x1b[2Jж", "'\\x1b[2Jж' is not a card"),
        ("туз пик " * 100_000, "only 36 cards"),
    ],
    ids=range(12),
)
def test_the_letter_at_fault_is_named(typed, cause):
    with pytest.raises(Malformed, match=re.escape(cause)):
        parse_cards(typed)
    with pytest.raises(ValueError, match=re.escape(cause)):
        client.parse_cards(typed)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("davi", "raise"),
        ("1 Shashi!", "raise"),
        ("lead A♠, K♠", "lead AS KS"),
        ("Скинуть Тп, 9 пик", "throw AS 9S"),
        ("1 გაჭრა გულის დამა", "beat QH"),
    ],
)
def test_moves_as_people_type_them(typed, meant):
    assert move_read_by_both(typed) == meant


def test_a_verb_with_a_letter_of_another_alphabet():
    with pytest.raises(Malformed, match="'lеad', with the Cyrillic letter е, is not a verb"):
        parse_move("0 lеad AS")


def test_a_hands_moves_read_alike():
    typed = "0 lead A♥, 9 червей, 1 дави; 0 se\n1 accept, 1 throw ??"
    theirs = client.parse_seen_moves(typed)
    shown = ["lead AH 9H", "raise", "raise", "accept", "throw"]
    assert list(map(client.move_text, theirs)) == shown
    assert [(move.seat, move.unseen_count) for move in theirs][-2:] == [(1, 0), (1, 2)]
    canonical = "0 lead AH 9H; 1 raise; 0 raise; 1 accept; 1 throw ? ?"
    assert parse_seen_moves(typed) == parse_seen_moves(canonical)


def test_a_call_must_be_the_next_one_and_is_stored_as_a_raise():
    def replayed(*calls):
        hand = RECORD["hands"][0]
        moves = [f"{(hand['leader'] + n) % 2} {call}" for n, call in enumerate(calls)]
        return replay(RECORD | {"hands": [hand | {"moves": moves}]}).record.as_json()

    assert replayed("Davi", "raise", "ჩარი") == replayed("raise", "raise", "raise")
    with pytest.raises(BadRecord, match="The call here is se, for a stake of 3, and not chari"):
        replayed("davi", "chari")
    with pytest.raises(Malformed, match="Move 1: The call here is davi"):
        parse_seen_moves("0 se")


@given(st.text(st.sampled_from("AT10♠ТКпტ ,;?!\ufe0f\ufeff\x1b²ﷺ") | st.characters(), max_size=8))
def test_any_text_is_read_or_refused_plainly(text):
    for read in (client.parse_cards, client.parse_move, client.parse_seen_moves):
        for typed in (text, f"0 lead {text}"):
            try:
                read(typed)
            except NotationError as error:
                assert str(error).isprintable()  # noqa: PT017


def test_a_pasted_record_sent_to_a_service_is_told_its_fault():
    with pytest.raises(Malformed, match="no-break space"):
        replay_json(LINE.replace(" ", "\u00a0"))
