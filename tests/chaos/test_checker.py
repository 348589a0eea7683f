"""The checker, given one short match and a journal with one thing wrong in it."""

from datetime import datetime
from types import SimpleNamespace

import grpc
import pytest

from bura.v1 import archive_pb2, game_pb2, table_pb2
from bura.v1.account_pb2 import ACCOUNT_KIND_BOT, ACCOUNT_KIND_GUEST
from bura_client import BuraError
from bura_rules.levels import Level
from bura_rules.record import Origin
from bura_rules.variants import VARIANTS, Rules
from bura_table.domain import decisions
from bura_table.domain.setup import Clock, Participant, Setup
from bura_table.domain.state import TableState
from bura_table.wire.event_writer import EventWriter
from bura_table.wire.messages import position_and_clocks, snapshot_message
from tests.chaos.checker import Findings
from tests.chaos.evidence import AccountEvidence, Evidence, quitter_awaited_at
from tests.support.journal import Attempt, Sitting

TABLE_ID = "a" * 24
DEALT, MOVED = 3, 4


def history_of(clock=None, players=("ann", "bob")):
    """It opens, the people sit down, it is dealt, one move is made, and seat 0 resigns."""
    setup = Setup(
        table_id=TABLE_ID,
        rules=Rules(VARIANTS["five-card"]),
        players=tuple(Participant(name, name, 0, 0) for name in players),
        clock=clock,
        computer_pace_ms=0,
        computer_level=Level.EASY,
        secret=bytes(range(32)),
        opened_at=0,
        opened_on="2025-01-01T00:00:00.000+00:00",
        rated=False,
        public=True,
    )
    history = [TableState.opened(setup)]
    for seat in (seat for seat, name in enumerate(players) if name):
        history += decisions.take_seat(history[-1], 0, seat, b"seed")
    history += moved(history[-1], at=0)
    return history + decisions.resign(history[-1], 0, 0)


def moved(state, at):
    move = next(move for move in state.match.legal_moves() if len(move.cards) == 1)
    return decisions.make_server_move(state, at, move, Origin.PLAYER)


def event(state, seat):
    return table_pb2.Update.FromString(
        EventWriter(seat).update(state, position_and_clocks(state, 0))
    )


def snapshot(state, seat, reset=False):
    return table_pb2.Update(snapshot=snapshot_message(state, seat, 0, reset))


def true_sitting(history, seat=0):
    updates = [snapshot(history[0], seat), *(event(state, seat) for state in history[1:])]
    return Sitting(TABLE_ID, seat, updates)


def faults_in(history, sitting):
    findings = Findings()
    findings.check_table(TABLE_ID, history, [sitting])
    return {kind: " ".join(found) for kind, found in findings.faults.items() if found}


def rolled_back(history, seat=0):
    """A sitting that saw the move made at another time, and was then reset."""
    sitting = true_sitting(history, seat)
    (stray,) = moved(history[DEALT], at=5)
    sitting.updates[MOVED:MOVED] = [event(stray, seat), snapshot(history[DEALT], seat, reset=True)]
    return sitting


@pytest.mark.parametrize("seat", [0, 1, None])
def test_a_true_journal_passes_with_or_without_a_rollback(seat):
    history = history_of()
    assert faults_in(history, true_sitting(history, seat)) == {}
    assert faults_in(history, rolled_back(history, seat)) == {}


@pytest.mark.parametrize("seat", [0, None])
@pytest.mark.parametrize("index", range(7))
def test_an_opponents_hand_is_a_leak_in_any_message_in_the_log_or_not(seat, index):
    history = history_of()
    sitting = rolled_back(history, seat)
    update = sitting.updates[index]
    view = update.event.view if update.HasField("event") else update.snapshot.view
    view.cards.extend(event(history[DEALT], 1).event.view.cards)
    assert "was shown" in faults_in(history, sitting)["leaks"]


def test_a_stray_event_needs_a_reset():
    history = history_of()
    sitting = true_sitting(history)
    sitting.updates[MOVED] = event(*moved(history[DEALT], at=5), 0)
    assert "no reset between a stray event" in faults_in(history, sitting)["misreported"]


@pytest.mark.parametrize("was_reset", [False, True])
def test_the_rules_may_refuse_a_stale_move_only_if_a_reset_follows(was_reset):
    history = history_of()
    sitting = rolled_back(history) if was_reset else true_sitting(history)
    refusal = BuraError("NOT_YOUR_TURN", "Wait.", grpc.StatusCode.FAILED_PRECONDITION)
    stale, move = sitting.updates[DEALT].event.view.position, game_pb2.Move(verb="VERB_FOLD")
    sitting.attempts.append(Attempt("id", stale, move, refusal=refusal, updates_seen=MOVED + 1))
    assert ("with no reset" in faults_in(history, sitting).get("misreported", "")) != was_reset


@pytest.mark.parametrize(("copies", "kind"), [(0, "lost"), (2, "doubled")])
def test_a_match_is_archived_exactly_once(copies, kind):
    result = archive_pb2.StreamResultsResponse(match={"table": {"id": TABLE_ID}}, record_json="{}")
    evidence, findings = Evidence(archived={"a reader": [result] * copies}), Findings()
    evidence.tables[TABLE_ID].logs = [[state.entry for state in history_of()]]
    findings.check_run(evidence)
    assert any("in the archive" in fault for fault in findings.faults[kind])


def test_only_a_dealt_table_with_no_clock_that_awaits_a_quitter_is_resigned():
    quitter = SimpleNamespace(sittings=[])
    quitters = {"ann": quitter, "bob": quitter}
    history = history_of()
    assert quitter_awaited_at(history[DEALT], quitters) is quitter
    assert not quitter_awaited_at(history[DEALT], {})
    assert not quitter_awaited_at(history[DEALT - 2], quitters)
    assert not quitter_awaited_at(history_of(Clock(5000, 0))[DEALT], quitters)
    computers_turns = [state for state in history_of(players=("ann", "")) if state.is_computer_turn]
    assert computers_turns
    assert not any(quitter_awaited_at(state, quitters) for state in computers_turns)
    quitter.sittings.append(Sitting(TABLE_ID, 0))
    assert not quitter_awaited_at(history[DEALT], quitters)


def faults_of_two_tables(first, second, ended_at=15_000, seen_in_play_at=14.6, knows_first=True):
    """Ann's second table opens 450 ms after her first, which ends undealt by the shard's clock."""
    second = second._replace(table_id="b" * 24, opened_on="2025-01-01T00:00:00.450+00:00")
    sittings = [Sitting(each.table_id, 0) for each in [first] * knows_first + [second]]
    evidence, findings = (
        Evidence(accounts=[AccountEvidence("ann", "", sittings, 0, [], [])]),
        Findings(),
    )
    opened, began_on = TableState.opened(first), datetime.fromisoformat(first.opened_on).timestamp()
    aborted = [opened, *decisions.resign(opened, ended_at, 0)]
    evidence.tables[second.table_id].logs = [[TableState.opened(second).entry]]
    evidence.tables[TABLE_ID].logs = [[state.entry for state in aborted]]
    evidence.tables[TABLE_ID].lengths_seen_at = {
        1: began_on + seen_in_play_at,
        len(aborted): began_on + 20,
    }
    findings.check_run(evidence)
    return findings.faults


ANN, BOB, EVE = (Participant(name, name, ACCOUNT_KIND_GUEST) for name in ("ann", "bob", "eve"))
BOT, COMPUTER = Participant("bot", "bot", ACCOUNT_KIND_BOT), Participant("", "")
CLOCK, CUP = Clock(5000, 0), ("id", "Cup")


def table_of(*players, **terms):
    return history_of()[0].setup._replace(players=players, **terms)


@pytest.mark.parametrize(("tournament", "kind"), [(None, "tickets"), (CUP, "seats")])
@pytest.mark.parametrize(
    ("ended_at", "seen_in_play_at", "is_seated_twice"),
    [(30, 0.02, False), (980, 0.02, False), (600, 0.5, True), (15_000, 14.6, True)],
)
def test_an_unknown_or_a_tournaments_table_must_end_before_the_next_opens(
    tournament, kind, ended_at, seen_in_play_at, is_seated_twice
):
    table = table_of(ANN, BOB, tournament=tournament)
    faults = faults_of_two_tables(table, table, ended_at, seen_in_play_at, bool(tournament))
    assert bool(faults[kind]) == is_seated_twice


@pytest.mark.parametrize(
    ("first", "second", "is_seated_twice"),
    [
        (table_of(ANN, BOB, rated=True), table_of(ANN, EVE), True),
        (table_of(ANN, BOB, clock=CLOCK), table_of(EVE, ANN), True),
        (table_of(ANN, BOT, tournament=CUP), table_of(ANN, BOT, rated=True), True),
        (table_of(ANN, BOB), table_of(ANN, EVE, rated=True), False),
        (table_of(ANN, COMPUTER, clock=CLOCK), table_of(ANN, EVE), False),
        (table_of(ANN, BOB, rated=True), table_of(ANN, BOT, clock=CLOCK), False),
        (table_of(BOB, BOT, rated=True), table_of(ANN, BOT, rated=True), False),
    ],
)
def test_a_held_person_is_at_no_further_table_with_people(first, second, is_seated_twice):
    found = faults_of_two_tables(first, second)["seats"]
    assert found == [f"ann was seated twice, at {TABLE_ID} and {'b' * 24}"] * is_seated_twice
