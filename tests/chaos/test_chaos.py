"""Short chaos runs, and runs of broken services that show that each check can fail."""

import pytest

from tests.chaos.plan import Plan
from tests.chaos.run import run

pytestmark = [pytest.mark.chaos, pytest.mark.timeout(900)]

REDIS_FAULTS = ("fail over redis", "kill redis", "partition table from redis", "kill table")


@pytest.mark.parametrize(
    "plan",
    [
        Plan("single", faults=19, postgresql=False),
        Plan("sentinel", faults=4, kinds=REDIS_FAULTS, postgresql=False),
        Plan("cluster", faults=29, contestants=5),
    ],
    ids=lambda plan: plan.layout,
)
async def test_no_promise_is_broken(tmp_path, plan):
    findings = await run(plan._replace(moves=200, plays_out=False), tmp_path)
    assert findings.is_clean, findings.faults
    for exercised in ("acknowledged", "cancelled calls", "chat messages", "spectators", "records"):
        assert findings.counts[exercised], exercised
    assert findings.counts["deletion"]
    assert findings.counts["rated matches"]
    if plan.postgresql:
        assert findings.counts["sent again after a failover"]


@pytest.mark.release
@pytest.mark.parametrize(
    ("without", "kills", "kind", "words"),
    [
        ("storing-every-move", 0, "lost", "move at version"),
        ("either-check", 0, "doubled", "move at version"),
        ("stored-deadlines", 2, "stuck", "awaits the computer's move"),
        ("a-view-for-each-seat", 0, "leaks", "was shown"),
        ("position-check", 0, "misreported", "at another position"),
        ("request-id-check", 0, "misreported", "was made, but refused"),
    ],
)
async def test_the_checker_notices_a_missing_safeguard(tmp_path, without, kills, kind, words):
    plan = Plan(faults=kills, kinds=("kill table",), moves=300, think=0.02, minimal=True)
    findings = await run(
        plan._replace(
            without=without, patience=3, plays_out=False, postgresql=False, company=False
        ),
        tmp_path,
    )
    assert any(words in fault for fault in findings.faults[kind]), findings.faults


@pytest.mark.release
@pytest.mark.parametrize(
    ("without", "failovers", "kind", "words"),
    [
        ("rating-a-match-once", 0, "results", "changed ratings by"),
        ("confirming-a-match", 1, "lost", "was lost in a failover"),
    ],
)
async def test_the_checker_notices_a_broken_players_service(
    tmp_path, without, failovers, kind, words
):
    plan = Plan(faults=failovers, kinds=("fail over database",) * failovers, moves=300, think=0.05)
    plan = plan._replace(minimal=True, plays_out=False, company=False, postgresql=bool(failovers))
    findings = await run(plan._replace(without=without), tmp_path)
    assert any(words in fault for fault in findings.faults[kind]), findings.faults


@pytest.mark.release
async def test_the_company_notices_its_missing_safeguards(tmp_path):
    plan = Plan(tables=1, think=0.02, minimal=True, plays_out=False, postgresql=False, patience=12)
    findings = await run(plan._replace(without="minding-who-has-gone"), tmp_path)
    broken = " ".join(findings.faults["company"])
    for words in ("two rated tables", "an absent host", "across a block", "kept its seat"):
        assert words in broken, findings.faults


@pytest.mark.release
@pytest.mark.parametrize("without", [None, "refusing-a-late-search"])
async def test_a_late_search_seats_nobody_twice(tmp_path, without):
    plan = Plan(tables=1, faults=6, kinds=("delay matchmaker's writes",), overlap=1, think=0.05)
    plan = plan._replace(without=without, plays_out=False, postgresql=False)
    findings = await run(plan, tmp_path)
    assert findings.counts["searches delivered late"]
    assert findings.faults["seats"] if without else findings.is_clean, findings.faults


async def test_tournaments_outlive_their_matchmakers(tmp_path):
    kinds = ("kill matchmaker", "pause matchmaker", "partition matchmaker from redis")
    kinds += ("delay matchmaker's writes",)
    plan = Plan(tables=1, contestants=7, faults=6, kinds=kinds, think=0.2, plays_out=False)
    findings = await run(plan._replace(postgresql=False), tmp_path)
    assert findings.is_clean, findings.faults
    assert findings.counts["tournament matches"]


@pytest.mark.release
@pytest.mark.parametrize(
    ("without", "kind", "words"),
    [
        ("claiming-entries", "seats", "was seated twice"),
        ("counting-a-result-once", "results", "its records give"),
    ],
)
async def test_the_checker_notices_a_broken_tournament(tmp_path, without, kind, words):
    plan = Plan(
        tables=1, contestants=4, minimal=True, plays_out=False, postgresql=False, patience=20
    )
    findings = await run(plan._replace(without=without), tmp_path)
    assert any(words in fault for fault in findings.faults[kind]), findings.faults
