import copy
from collections import Counter

import pytest

from bura_rules.fair_deal import Seeds
from bura_rules.match import Stop, StopReason
from bura_rules.record import Record, RecordedHand
from bura_rules.replay import BadRecord, replay
from bura_rules.variants import THREE_CARD, Rules
from tests.support.games import read_cases

RECORD = read_cases("rules.jsonl")[0]["record"]
HAND = RECORD["hands"][0]
SEEDS = Seeds(bytes(range(32)), (b"\x01\x02", b""))


def fault_in(document):
    with pytest.raises(BadRecord) as caught:
        replay(document)
    return caught.value.hand, caught.value.move


@pytest.mark.parametrize(
    "change",
    [
        {"variant": "poker"},
        {"target": 0},
        {"target": 22},
        {"house": []},
        {"house": {"jokers": True}},
        {"house": {"molodka": 1}},
        {"house": {"molodka": "true"}},
        {"house": {"deck": "36"}},
        {"house": {"throws": "open"}},
        {"crawford_played": "yes"},
        {"target": "11"},
        {"sukhoi": 1},
        {"score": [0]},
        {"score": [0, -1]},
        {"score": [True, 0]},
        {"hands": []},
        {"hands": [[]]},
        {"hands": [HAND | {"leader": "0"}]},
        {"hands": [HAND | {"cards": ["AS"]}]},
        {"hands": [HAND | {"moves": "0 raise"}]},
        {"hands": [HAND | {"server_moves": [{"move": 9, "by": "timeout"}]}]},
        {"stopped": {"reason": "bored"}},
        {"stopped": {"reason": "resigned", "seat": 2}},
        {"stopped": {"reason": "aborted"}},
        {"fair_deal": {"secret": "zz", "secret_hash": "", "client_seeds": ["", ""]}},
    ],
)
def test_a_malformed_record_is_hand_0(change):
    assert fault_in(RECORD | change) == (0, 0)


@pytest.mark.parametrize(
    "change",
    [
        {"leader": 2},
        {"stock": HAND["stock"][1:]},
        {"stock": ["6S", *HAND["stock"]]},
        {"stock": ["KH", *HAND["stock"][1:]]},
        {"stock": ["XX", *HAND["stock"][1:]]},
        {"cards": [["KH", "KH", "10D"], HAND["cards"][1]]},
        {"cards": HAND["cards"][:1]},
    ],
)
def test_a_wrong_deal_is_move_0(change):
    assert fault_in(RECORD | {"hands": [HAND | change]}) == (1, 0)


def test_a_hand_cannot_start_too_early_or_too_late():
    assert fault_in(RECORD | {"hands": [HAND, HAND]}) == (2, 0)
    assert fault_in(RECORD | {"score": [11, 3]}) == (1, 0)


def test_an_unreadable_move_counts_as_illegal():
    assert fault_in(RECORD | {"hands": [HAND | {"moves": ["0 raise", None]}]}) == (1, 2)


def test_other_keys_are_ignored():
    assert replay(RECORD | {"players": 3, "result": "?"}) == replay(RECORD)


def test_a_resignation_gives_the_match_to_the_other_side():
    summary = replay(RECORD | {"stopped": {"reason": "resigned", "seat": 1}}).as_json()
    assert (summary["winner"], summary["score"], summary["legal"]) == (0, [0, 0], [])


def fair_record():
    hands = [RecordedHand(SEEDS.deal(THREE_CARD, 1, None), [])]
    return Record(Rules(THREE_CARD), hands, stop=Stop(StopReason.ABORTED), seeds=SEEDS).as_json()


def test_a_fair_deal_is_verified_and_tampering_is_caught():
    record = fair_record()
    assert replay(record).as_json()["fair_deal"] == "verified"

    restacked, new_leader, other_seed, other_secret = (copy.deepcopy(record) for _ in range(4))
    restacked["hands"][0]["stock"].reverse()
    new_leader["hands"][0]["leader"] ^= 1
    other_seed["fair_deal"]["client_seeds"][0] = "0103"
    other_secret["fair_deal"]["secret"] = "00" * 32
    assert fault_in(restacked) == fault_in(new_leader) == fault_in(other_seed) == (1, 0)
    assert fault_in(other_secret) == (0, 0)


def test_every_card_is_as_likely_to_be_the_trump():
    trumps = Counter(SEEDS.deal(THREE_CARD, n, 0).stock[-1] for n in range(1, 4001))
    chi_squared = sum((trumps[card] - 200) ** 2 / 200 for card in THREE_CARD.deck)
    assert chi_squared < 43.8  # The 99.9th percentile at 19 degrees of freedom.


def test_a_practice_mark_is_kept_and_checked_and_any_other_use_of_its_key_is_ignored():
    record = fair_record()
    for other_use in (True, "Tuesday", {"with": "Nino"}):
        assert replay(record | {"practice": other_use}).as_json()["fair_deal"] == "verified"
    mark = {"set_hands": 1, "set_moves": 0, "forked_from": None, "given_moves": 0}
    record["practice"] = mark | {"fair_deal": record.pop("fair_deal")}
    assert replay(record).record.as_json()["practice"] == record["practice"]
    with pytest.raises(BadRecord, match="set_hands"):
        replay(record | {"practice": mark | {"set_hands": 0}})
