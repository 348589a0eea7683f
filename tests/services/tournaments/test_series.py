"""The dates of a tournament that recurs."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bura.v1 import tournament_pb2 as api
from bura_matchmaker.tournaments.plan import Plan
from bura_serving.auth.tokens import Identity, Role
from tests.support.playing import refused
from tests.support.tournaments import later
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended

DAY, WEEK = 86_400, 7 * 86_400
PLANS = "bura:{pairing}:tournament-plans"


def dates(first, zone_name, every, count):
    """As Berlin's clocks show them. Each passes through what SQL keeps."""
    berlin = ZoneInfo("Europe/Berlin")
    start = datetime.fromisoformat(first).replace(tzinfo=berlin)
    rules = {"variant": "VARIANT_THREE_CARD"}
    options = api.TournamentOptions(name="Cup", rules=rules, starts_at=start, length_seconds=600)
    plan = Plan.asked_for(options, Identity(Role.OPERATOR, ""), "0" * 24, start.timestamp())
    plan, found = plan.repeating(every, zone_name), []
    for _ in range(count):
        plan = Plan.from_message(plan.as_message()).successor("1" * 24)
        assert plan.ends - plan.starts == 600_000
        found.append(f"{datetime.fromtimestamp(plan.starts / 1000, berlin):%m-%d %H:%M}")
    return found


@pytest.mark.parametrize(
    ("first", "zone", "every", "expected"),
    [
        ("2027-03-19 20:00", "Europe/Berlin", WEEK, ["03-26 20:00", "04-02 20:00"]),
        ("2027-10-22 20:00", "Europe/Berlin", WEEK, ["10-29 20:00", "11-05 20:00"]),
        ("2027-03-19 20:00", "", WEEK, ["03-26 20:00", "04-02 21:00"]),
        ("2027-03-27 02:30", "Europe/Berlin", DAY, ["03-28 03:30", "03-29 02:30"]),
        ("2027-10-30 02:30", "Europe/Berlin", DAY, ["10-31 02:30", "11-01 02:30"]),
        ("2027-03-28 01:00", "Europe/Berlin", 3600, ["03-28 03:00", "03-28 04:00"]),
    ],
)
def test_a_series_keeps_the_time_of_day_in_its_zone(first, zone, every, expected):
    assert dates(first, zone, every, len(expected)) == expected


async def test_a_date_that_is_cancelled_and_has_left_redis_still_stops_it(deploy, operator):
    site = await deploy(retry_window=0.1)
    admin = await operator(site)
    terms = {"length": 600, "starts_at": later(3600), "every": WEEK}
    for unknown in ("Mars/Olympus", "../UTC", "localtime"):
        with refused("INVALID_TERMS"):
            await admin.tournaments.schedule("Weekly", time_zone=unknown, **terms)
    first = await admin.tournaments.schedule("Weekly", time_zone="Asia/Tbilisi", **terms)
    assert (await admin.tournaments.cancel(first.id)).repeat_seconds == WEEK

    async def upcoming():
        return [each async for each in admin.tournaments.list("upcoming")]

    async def has_left_redis():
        return not await site.redis.nodes[0].do("HEXISTS", PLANS, first.id)

    (second,) = await eventually(upcoming)
    assert (second.series.id, second.series.time_zone) == (first.id, "Asia/Tbilisi")
    await eventually(has_left_redis)
    stopped = await admin.tournaments.cancel(first.id, "No hall", stop_repeating=True)
    assert stopped.repeat_seconds == 0
    second = (await admin.tournaments.inspect(second.id)).tournament
    assert (second.state, second.cancel_reason) == (api.TOURNAMENT_STATE_CANCELLED, "No hall")

    async def is_empty():
        return not await site.redis.keys(PLANS)

    await eventually(is_empty)
