"""The log and the clocks, with time passed in."""

import pytest

from bura_rules.house import House
from bura_rules.levels import Level
from bura_rules.match import Stop, StopReason
from bura_rules.moves import Move, Verb
from bura_rules.plain_moves import simple_move
from bura_rules.record import Origin
from bura_rules.variants import FIVE_CARD, THREE_CARD, TWO_VS_TWO, Rules
from bura_rules.view import view_of
from bura_serving.refusals import Refused
from bura_table.domain import decisions
from bura_table.domain.absence import Attendance, claim_win
from bura_table.domain.chat import Chat
from bura_table.domain.events import Claim, Dealt
from bura_table.domain.log_index import LogIndex
from bura_table.domain.replay import marks_of, states_from
from bura_table.domain.schedule import ServerAction, next_action
from bura_table.domain.setup import Clock, Participant, Setup, UnknownFormat
from bura_table.domain.state import BrokenLog, TableState, fold, rechained, request_digest
from bura_table.settings import TableSettings
from bura_table.wire.messages import presence_message, snapshot_message
from tests.services.table.domain.packing import packed_and_unpacked

CLOCK = Clock(10_000, 5000)


class Table:
    def __init__(self, variant, people, secret=b"s" * 32, clock=CLOCK, **terms):
        players = tuple(Participant(f"id{n}" * (n in people), "name") for n in range(variant.seats))
        setup = Setup(
            "0" * 24,
            Rules(variant, **terms),
            players,
            clock,
            0,
            Level.EASY,
            secret,
            0,
            "",
        )
        self.history = [TableState.opened(setup)]
        for seat in people:
            self.history += decisions.take_seat(self.state, 0, seat, b"seed")

    @property
    def state(self):
        return self.history[-1]

    @property
    def due(self):
        return next_action(self.state, TableSettings())

    def move(self, after_ms=0, verb=None):
        seat, now = self.state.match.to_act[0], self.state.at + after_ms
        move = Move(seat, verb) if verb else simple_move(view_of(self.state.match, seat).hand)
        if self.due.action is ServerAction.COMPUTER_MOVE:
            self.history += decisions.make_server_move(self.state, now, move, Origin.COMPUTER)
        else:
            request = request_digest(seat, str(len(self.history)))
            self.history += decisions.make_move(self.state, now, move, self.state.position, request)
        return seat

    def time_out(self):
        self.history += decisions.run_out_of_time(self.state, self.due.at)

    def play_until(self, condition, silent=()):
        while not condition(self.state):
            self.time_out() if set(self.state.people_to_act) & set(silent) else self.move()


def from_entry(entries, index):
    return list(states_from(entries, LogIndex.of(list(marks_of(entries))), index))


def test_starting_from_any_deal_gives_the_same_states():
    table = Table(TWO_VS_TWO, [0, 1, 2])
    table.play_until(lambda state: state.seats[2].has_stand_in, silent=[2])
    table.play_until(lambda state: state.match.hand_number == 3)
    table.history += decisions.reclaim_seat(table.state, table.state.at + 70, 2)
    table.move(after_ms=11_000)
    table.play_until(lambda state: state.match.is_over)
    entries = [state.entry for state in table.history]
    for index in [*range(0, len(entries), 7), len(entries) - 1]:
        assert from_entry(entries, index) == table.history[index:]
    positions = [state.position for state in table.history]
    for version, tag in positions:
        assert table.state.log_index.index_of_position(version, tag) == positions.index(
            (version, tag)
        )
        assert table.state.log_index.index_of_position(version + 1, tag) is None


def test_the_log_and_its_archive_fold_to_the_same_match():
    table = Table(TWO_VS_TWO, [0, 1])
    table.play_until(lambda state: state.match.is_over)
    entries = [state.entry for state in table.history]
    assert list(fold(entries)) == table.history
    archived = list(fold(packed_and_unpacked(entries)))
    assert [(s.position, s.match) for s in archived] == [
        (s.position, s.match) for s in table.history
    ]
    with pytest.raises(BrokenLog):
        list(fold(entries[:5] + entries[6:]))


def test_a_replay_of_one_hand_knows_whether_crawford_has_been_played():
    table = Table(THREE_CARD, [0], target=4, house=House(crawford=True, deck=36))
    while not table.state.match.is_over:  # The side that is ahead folds, so both reach 3 or near.
        match = table.state.match
        seat, ahead = match.to_act[0], int(match.score[1] > match.score[0])
        wanted = Verb.FOLD if seat == ahead else Verb.RAISE
        table.move(verb=wanted if Move(seat, wanted) in match.legal_moves() else None)
    dealt = [state.match for state in table.history if isinstance(state.event, Dealt)]
    assert sum(match.hand.is_crawford for match in dealt) == 1
    assert dealt[-1].crawford_played
    entries = [state.entry for state in table.history]
    for index in range(len(entries)):
        assert from_entry(entries, index) == table.history[index:]


def test_a_match_to_21_fits_its_log_and_archive():
    table = Table(TWO_VS_TWO, [0], target=21)
    table.play_until(lambda state: state.match.is_over)
    archived = packed_and_unpacked(state.entry for state in table.history)
    assert max(table.state.match.score) == 21
    assert from_entry(archived, len(archived) - 1)[-1].match == table.state.match


def test_a_later_releases_house_rule_is_refused():
    stored = Table(FIVE_CARD, [0], house=House(molodka=True)).state.setup.encode()
    assert b'"house":{"molodka":true}' in stored
    with pytest.raises(UnknownFormat, match="moscow"):
        Setup.decode(stored.replace(b"molodka", b"moscow"))


def test_a_newer_format_is_refused():
    with pytest.raises(UnknownFormat):
        Setup.decode(
            Table(FIVE_CARD, [0]).state.setup.encode().replace(b'"format":2', b'"format":3')
        )


def test_a_log_in_the_first_format_keeps_its_positions():
    """Version 0.2.0 stored this opening, and gave it this tag."""
    body = bytes(5) + (
        b'{"table_id":"aaaaaaaaaaaaaaaaaaaaaaaa","rules":{"variant":"five-card","target":11,"s'
        b'ukhoi":false,"raises":true},"players":[["id0","name",0,0],["","Computer",0,0]],"cloc'
        b'k":null,"computer_pace_ms":0,"computer_level":"normal","secret":"7373737373737373737'
        b'3737373737373","opened_at":0,"opened_on":"2027-01-01T00:00:00.000+00:00","rated":fal'
        b'se,"public":false,"format":1}'
    )
    (state,) = fold(packed_and_unpacked(list(rechained([body]))))
    assert (state.position.tag, state.setup.players[0].name) == ("732a2c6604b672df", "name")


def test_positions_depend_on_the_secret():
    one, other = Table(THREE_CARD, [0, 1]), Table(THREE_CARD, [0, 1], b"t" * 32)
    assert not {s.position.tag for s in one.history} & {s.position.tag for s in other.history}


def test_the_reserve_pays_for_what_the_turn_does_not():
    table = Table(FIVE_CARD, [0, 1])
    seat = table.state.match.to_act[0]
    assert table.due.at == 15_000
    left = snapshot_message(table.state, seat, 11_500).view.time_left
    assert (left.turn_ms, left.reserve_ms[seat], left.reserve_ms[1 - seat]) == (0, 3500, 5000)
    table.move(after_ms=12_000)
    table.move(after_ms=9000)
    assert (table.state.seats[seat].reserve_ms, table.state.seats[1 - seat].reserve_ms) == (
        3000,
        5000,
    )


def test_an_unanswered_call_folds_and_the_late_answer_is_stale():
    table = Table(FIVE_CARD, [0, 1])
    caller = table.move(verb=Verb.RAISE)
    called = table.state
    table.time_out()
    assert table.history[-2].event == (Move(1 - caller, Verb.FOLD), Origin.TIMEOUT)
    with pytest.raises(Refused, match="moved on"):
        decisions.make_move(
            table.state, 0, Move(1 - caller, Verb.ACCEPT), called.position, b"12345678"
        )


def test_only_misses_in_a_row_forfeit():
    table = Table(FIVE_CARD, [0, 1])
    table.play_until(lambda state: state.seats[0].misses == 2, silent=[0])
    table.play_until(lambda state: state.seats[0].misses == 0)
    table.play_until(lambda state: state.match.is_over, silent=[0])
    assert table.state.match.stop == Stop(StopReason.FORFEITED, 0)
    assert (
        sum(getattr(state.event, "origin", None) is Origin.TIMEOUT for state in table.history) == 4
    )


def test_a_return_makes_no_move_stale_and_a_side_with_nobody_left_forfeits():
    table = Table(TWO_VS_TWO, [0, 1, 2, 3])
    table.play_until(lambda state: state.seats[0].has_stand_in, silent=[0])
    (returned,) = decisions.reclaim_seat(table.state, table.state.at, 0)
    assert (returned.position, returned.seats[0].has_stand_in) == (table.state.position, False)
    table.play_until(lambda state: state.match.is_over, silent=[2])
    assert table.state.match.stop == Stop(StopReason.FORFEITED, 2)


def test_a_computer_leaves_a_call_to_its_human_partner():
    table = Table(TWO_VS_TWO, [0])
    table.play_until(lambda state: state.match.to_act == (1,))
    table.move(verb=Verb.RAISE)
    assert (table.state.match.to_act, table.state.people_to_act, table.due.action) == (
        (0, 2),
        [0],
        ServerAction.TIME_OUT,
    )


CLAIM_MS, WARN_MS, EVERYONE = 2000, 5000, 0b1111


def attendance(connected, seen_at=0, warned_at=0):
    return Attendance(connected, (seen_at,) * 4, (warned_at,) * 4, CLAIM_MS, WARN_MS)


@pytest.mark.parametrize(
    ("there", "now", "left_ms"),
    [
        (attendance(0), 1000 - 137, CLAIM_MS),  # This replica's clock is behind.
        (attendance(0), 1500, 1500),
        (attendance(0), 3500, 0),
        (attendance(EVERYONE), 5999, None),
        (attendance(EVERYONE), 6000, CLAIM_MS),
        (attendance(EVERYONE), 9000, 0),
        (attendance(0, seen_at=7000), 7500, 500),  # Leaving gains no time.
        (attendance(EVERYONE, warned_at=50_000), 50_500, 1500),  # A late return is warned in full.
        (attendance(EVERYONE, warned_at=900), 7000, 1000),  # That was of an earlier turn.
    ],
)
def test_the_countdown_to_a_claim_on_a_turn_that_began_at_1000(there, now, left_ms):
    table = Table(THREE_CARD, [0, 1], clock=None)
    table.move(after_ms=1000)
    (late,) = table.state.people_to_act
    seat = presence_message(table.state, there, Chat(), None, now).seats[late]
    assert (seat.claim_in_ms if seat.HasField("claim_in_ms") else None) == left_ms
    if left_ms == 0:
        (ended,) = claim_win(table.state, now, 1 - late, there)
        ground = Claim.SILENT if there.connected else Claim.GONE
        assert table.state.after_entry(ended.entry).event.cause is ground
    else:
        with pytest.raises(Refused):
            claim_win(table.state, now, 1 - late, there)


def test_partners_who_face_only_computers_are_threatened_with_no_claim():
    table = Table(TWO_VS_TWO, [0, 2], clock=None)
    table.play_until(lambda state: state.people_to_act)
    assert attendance(0).claimable_at(table.state, 10**6) is None
