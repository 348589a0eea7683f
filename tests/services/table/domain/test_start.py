"""A practice table's log, which starts from set hands."""

import random

import pytest

from bura_rules.house import House
from bura_rules.levels import Level
from bura_rules.record import Origin, Practice, Record, RecordedHand, RecordedMove
from bura_rules.replay import replay
from bura_rules.variants import TWO_VS_TWO, VARIANTS, Rules
from bura_serving.refusals import Refused
from bura_table.domain import decisions, forks
from bura_table.domain.log_index import LogIndex
from bura_table.domain.records import hands_in, record_of
from bura_table.domain.replay import marks_of, states_from
from bura_table.domain.setup import Participant, Setup
from bura_table.domain.start import MAX_SET_HANDS, PracticeStart, checkpoints
from bura_table.domain.state import TableState, fold
from bura_table.wire.timelines import operators_events
from tests.services.table.domain.packing import packed_and_unpacked
from tests.support.games import random_deal, random_house, random_move


def setup_of(rules, secret, start=None, name="name"):
    players = [Participant("id" * (seat == 0), name) for seat in range(rules.variant.seats)]
    return Setup("0" * 24, rules, tuple(players), None, 0, Level.EASY, secret, 0, "", start=start)


def played_out(setup, rng):
    history = [TableState.opened(setup)]
    history += decisions.take_seat(history[-1], 0, 0, b"seed")
    while not history[-1].match.is_over:
        move, origin = random_move(history[-1].match, rng), rng.choice(list(Origin))
        history += decisions.make_server_move(history[-1], 0, move, origin)
    return history


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_each_fork_of_a_fork_stands_where_the_old_table_stood_and_its_log_holds(variant):
    rng = random.Random(variant.name)
    rules = Rules(variant, 4, house=random_house(variant, rng)._replace(crawford=True))
    history, has_passed_crawford = played_out(setup_of(rules, rng.randbytes(32)), rng), False
    for _ in range(8):
        index = rng.choice([n for n, state in enumerate(history) if state.match.to_act])
        latest, events = history[-1], [state.event for state in history]
        so_far = list(hands_in(latest, events[: index + 1]))
        planned = forks.fork_at(latest.setup, len(so_far), len(so_far[-1].moves))
        record = forks.record_up_to(latest, list(hands_in(latest, events)), planned)
        stood = history[index].match
        setup = setup_of(
            rules, rng.randbytes(32), PracticeStart(record, [*checkpoints(record)][-1])
        )
        history = played_out(setup, rng)
        assert history[2].match == stood
        has_passed_crawford |= stood.crawford_played or stood.hand.is_crawford

        entries = packed_and_unpacked(state.entry for state in history)
        assert [*fold(entries)][-1].match == history[-1].match
        log_index = LogIndex.of(list(marks_of(entries)))
        assert [*states_from(entries, log_index, len(entries) - 1)][-1].match == history[-1].match
        assert replay(record_of(history)).match == history[-1].match
        *_, last = operators_events(history[-1], entries, [0] * len(entries))
        assert last.hand_number == history[-1].match.hand_number
    assert has_passed_crawford


def test_the_most_set_hands_fit_the_first_entry():
    rules, rng = Rules(TWO_VS_TWO, 21, house=House(crawford=True)), random.Random(1)
    record = Record(rules, [], practice=Practice(MAX_SET_HANDS, 0, "0" * 24))
    deal = random_deal(record.opening, rng)
    match = record.opening.deal(deal)
    throws = [move for move in match.play(match.legal_moves()[0]).legal_moves() if move.cards]
    longest = max(throws, key=lambda move: len(str(move)))
    moves = [RecordedMove(longest)] * (36 + 10 + 4)  # Each card, the calls, and a malyutka.
    start = PracticeStart(record._replace(hands=[RecordedHand(deal, moves)] * MAX_SET_HANDS), match)
    setup = setup_of(rules, bytes(32), start, name="\U0001f0a1" * 40)
    assert len(TableState.opened(setup).entry) < 2**16
    with pytest.raises(Refused, match="first 64 hands"):
        forks.fork_at(setup, MAX_SET_HANDS + 1, 0)
