"""Which matches a bot agrees to, and how long it may think."""

import math

import pytest

from bura.v1 import account_pb2, game_pb2, invitation_pb2, table_pb2, tournament_pb2
from bura_cli.bot.playing import seconds_to_think
from bura_cli.bot.policy import Mode, Opponents, Policy

POLICY = Policy(["three-card"], True, Mode.ANY, Opponents.ANY, True, 5, 60, 100, 3, 2)
RULES = {"variant": game_pb2.VARIANT_THREE_CARD}


def offer(kind=account_pb2.ACCOUNT_KIND_GUEST, rematch_of="", **options):
    players = table_pb2.Player(account_id="them", kind=kind), table_pb2.Player(account_id="us")
    return invitation_pb2.Invitation(
        options={"rules": RULES, "allow_claims": True} | options,
        seats=[{"player": player} for player in players],
        rematch_of=rematch_of,
    )


def clock(turn, reserve=0):
    return {"turn_ms": turn * 1000, "reserve_ms": reserve * 1000}


@pytest.mark.parametrize(
    ("rules", "offered", "reason"),
    [
        ({}, offer(), None),
        ({}, offer(rules={"variant": game_pb2.VARIANT_FIVE_CARD}), "rules"),
        ({}, offer(rules=RULES | {"molodka": True}), None),
        ({"house_rules": False}, offer(rules=RULES | {"molodka": True}), "rules"),
        ({"mode": Mode.RATED}, offer(), "rated-only"),
        ({"mode": Mode.RATED}, offer(rated=True), None),
        ({"mode": Mode.CASUAL}, offer(rated=True), "casual-only"),
        ({"opponents": Opponents.PEOPLE}, offer(), None),
        ({"opponents": Opponents.PEOPLE}, offer(account_pb2.ACCOUNT_KIND_BOT), "no-bots"),
        ({"opponents": Opponents.BOTS}, offer(account_pb2.ACCOUNT_KIND_BOT), None),
        ({"opponents": Opponents.BOTS}, offer(), ""),
        ({"unclocked": False}, offer(), "clock"),
        ({}, offer(allow_claims=False), "clock"),
        ({}, offer(allow_claims=False, rematch_of="table"), None),
        ({}, offer(allow_claims=False, clock=clock(5)), None),
        ({}, offer(clock=clock(60, 100)), None),
        ({}, offer(clock=clock(4)), "clock"),
        ({}, offer(clock=clock(61)), "clock"),
        ({}, offer(clock=clock(60, 101)), "clock"),
    ],
)
def test_an_offer_is_judged_by_its_terms(rules, offered, reason):
    objection = POLICY._replace(**rules).objection_to_offer(offered, "us", [])
    assert (objection and objection.reason) == reason


@pytest.mark.parametrize(
    ("taken", "cause"),
    [
        ([{"them"}, {"another"}], None),
        ([{"them"}, {"them", "another"}], "--per-challenger"),
        ([{"another"}, {"a third"}, set()], "--tables"),
    ],
)
def test_tables_are_limited_in_all_and_for_each_challenger(taken, cause):
    objection = POLICY.objection_to_offer(offer(), "us", taken)
    assert (objection and objection.cause) == cause


@pytest.mark.parametrize(
    ("opponents", "admitted"),
    [(Opponents.ANY, ["BOTS", "BOTH"]), (Opponents.BOTS, ["BOTS"]), (Opponents.PEOPLE, [])],
)
def test_a_tournament_must_hold_no_unwanted_opponent(opponents, admitted):
    def admits(name):
        options = {"rules": RULES, "clock": clock(30), "admission": f"ADMISSION_{name}"}
        policy = POLICY._replace(opponents=opponents)
        return policy.admits_tournament(tournament_pb2.TournamentOptions(**options))

    assert list(filter(admits, ["PEOPLE", "BOTS", "BOTH"])) == admitted


@pytest.mark.parametrize(("turn", "reserve", "seconds"), [(30, 60, 44), (1, 0, 0.5), (0, 8, 1)])
def test_thinking_ends_before_the_clock_does(turn, reserve, seconds):
    left = game_pb2.TimeLeft(turn_ms=turn * 1000, reserve_ms=[0, reserve * 1000])
    assert seconds_to_think(game_pb2.View(seat=1, time_left=left)) == seconds
    assert seconds_to_think(game_pb2.View(seat=1)) == math.inf
