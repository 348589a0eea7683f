"""What is counted as what."""

import asyncio

import pytest
from grpc import StatusCode

from bura_client import BuraError
from bura_loadtest import party as party_module
from bura_loadtest.accounts import AccountPool
from bura_loadtest.advice import AdviceCalls
from bura_loadtest.meters import Meter, Reading, usage_in
from bura_loadtest.party import Party
from bura_loadtest.plan import Plan, Target
from bura_loadtest.results import Results
from bura_loadtest.tally import Recorder, Tally
from tests.support.deployment import target
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended


class Parties:
    """Runs parties in this process, on one recorder, as a worker does."""

    def __init__(self, services, exits):
        self._plan, self._exits, self._recorder = Plan(2, 1, think=60), exits, Recorder()
        where = Target(
            target(services.matchmakers),
            [target(services.tables)],
            players_server=target(services.players),
        )
        self._accounts = AccountPool(where, self._plan, exits)
        self._total = Tally()

    def start(self):
        calls = AdviceCalls(self._recorder)
        party = Party(0, self._plan, self._accounts, calls, self._recorder)
        running = asyncio.create_task(party.run())
        self._exits.push_async_callback(asyncio.wait, [running])
        self._exits.callback(running.cancel)
        return party

    @property
    def seen(self):
        self._total.add(self._recorder.take(0, 0))
        return self._total


async def test_a_seating_timeout_is_an_error_even_just_after_a_refusal(deploy, exits, monkeypatch):
    monkeypatch.setattr(party_module, "RETRY_SECONDS", 3)
    parties = Parties(await deploy(max_tables=1), exits)
    parties.start().people = 1  # It waits in the queue for a partner who never searches.

    async def has_both():
        parties.start()
        await asyncio.sleep(0.2)
        return parties.seen.counts["tables_refused"] and parties.seen.errors

    assert set(await eventually(has_both)) == {"NOT_SEATED"}
    await eventually(lambda: max(parties.seen.waits["seating"]) >= 2.9e6)


async def test_a_party_plays_on_after_an_error_has_left_its_match_in_play(
    deploy, exits, monkeypatch
):
    monkeypatch.setattr(party_module, "_FIRST_BACKOFF_SECONDS", 0.2)
    table_ids, play_seat = [], Party._play_seat

    async def lose_the_first_table(party, client, table):
        if not table_ids:
            party._seats = {}  # So it is not resigned, as when the table service is away.
        table_ids.append(table.id)
        if table.id == table_ids[0]:
            await table.close()
            raise BuraError("TABLES_UNAVAILABLE", "Away.", StatusCode.UNAVAILABLE)
        await play_seat(party, client, table)

    monkeypatch.setattr(Party, "_play_seat", lose_the_first_table)
    parties = Parties(await deploy(), exits)
    parties.start()
    await eventually(lambda: len(set(table_ids)) > 1 or "SEATED_ELSEWHERE" in parties.seen.errors)
    assert parties.seen.errors == {"TABLES_UNAVAILABLE": 1}


async def test_a_stream_that_resumes_counts_once_however_many_tries_it_took(deploy, guests):
    services = await deploy()
    (client,) = await guests(services, 1)
    table = await client.play_computer()
    services.tables[0].kill()
    await eventually(lambda: table.reconnections >= 3)
    await services.tables[0].start()
    await eventually(lambda: table.is_connected)
    assert table.streams_opened == 2


def test_fallbacks_in_the_ramp_are_among_the_computers_moves():
    results = Results(Plan(tables=1, duration=1))
    results.add(Tally(counts={"computer_moves": 5, "fallback_moves": 5, "moves": 5}), 1)
    results.is_measuring = True
    results.add(Tally(counts={"computer_moves": 2, "fallback_moves": 1, "moves": 2}), 1)
    figures = results.as_json()
    assert [figures[key] for key in ("computer_moves", "fallback_moves", "moves")] == [7, 6, 2]


def test_cpu_is_shared_among_the_players_and_the_moves():
    meters = [Meter("table", "one"), Meter("table", "two"), Meter("redis", "three")]
    results = Results(Plan(tables=50, duration=10))
    results.is_measuring = True
    results.add(Tally(counts={"moves": 1000}, tables_playing=50, players=100), 10)
    rounds = [dict.fromkeys(meters, reading(100, 7)), dict.fromkeys(meters, reading(110, 8))]
    results.usage = usage_in(rounds, 10)
    figures = results.as_json()
    assert figures["cpu_cores"] == {"table": 0.2, "redis": 0.1, "all": 0.3}
    assert figures["cpu_us_per_move"] == {"table": 2000, "redis": 1000, "all": 3000}
    assert figures["cpu_seconds_per_player_hour"] == {"table": 7.2, "redis": 3.6, "all": 10.8}


def reading(at, cpu_seconds, process="first"):
    return Reading(at, cpu_seconds, 100 * 2**20, process)


@pytest.mark.parametrize(
    "second",
    [
        [None, reading(105, 3), reading(110, 4)],
        [reading(100, 3), reading(105, 4), None],
        [reading(100, 9), reading(105, 3, "next"), reading(110, 4, "next")],
    ],
    ids=["started", "stopped", "restarted"],
)
def test_a_process_that_comes_or_goes_counts_for_its_time(second):
    first = [reading(100, 7), reading(105, 8), reading(110, 9)]
    meters = Meter("coach", "one"), Meter("coach", "two")
    results = Results(Plan(tables=1, duration=10))
    rounds = [dict(zip(meters, each, strict=True)) for each in zip(first, second, strict=True)]
    results.usage = usage_in(rounds, 10)
    figures = results.as_json()
    assert figures["cpu_cores"] == {"coach": 0.3, "all": 0.3}
    assert figures["memory_mb"] == {"coach": 200}
    assert results.warnings() == [
        "A process of these counts only for the time that it answered: coach."
    ]


def test_a_service_that_cannot_be_read_leaves_out_the_total():
    table, redis = Meter("table", "one"), Meter("redis", "two")
    results = Results(Plan(tables=1, duration=10))
    results.usage = usage_in([{table: None, redis: reading(t, t / 10)} for t in (100, 110)], 10)
    assert results.as_json()["cpu_cores"] == {"redis": 0.1}
    assert results.warnings() == ["The CPU of these could not be read, and is left out: table."]
