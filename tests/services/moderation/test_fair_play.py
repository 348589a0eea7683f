"""From a cheat's match to a report, and from there to a refund."""

import asyncio
import json
import math
from contextlib import suppress

import pytest

from benchmarks import fair_play
from bura.internal.v1.archiving_pb2 import Timeline
from bura.internal.v1.screening_pb2 import (
    Evidence,
    LeaseMatchRequest,
    StoreEvidenceRequest,
    StoreQuestionsRequest,
)
from bura.v1 import admin_pb2
from bura.v1 import moderation_pb2 as api
from bura_client import StaleMove
from bura_coach.screening.evidence import evidence_of
from bura_players.fair_play.scores import TESTS, Screened, threshold_among
from bura_players.moderation import reports
from bura_rules.variants import VARIANTS
from bura_wire.terms import variant_to_proto
from bura_wire.times import time_to_proto
from tests.support.archives import archive_in_this_process, days_ago, finished
from tests.support.playing import refused
from tests.support.tournaments import join_all, sit_down, view_when
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended


@pytest.mark.parametrize(
    ("variant", "cheat", "kind", "matches"),
    [
        ("five-card", fair_play.follower, api.FINDING_KIND_FOLLOWING, 2),
        ("two-vs-two", fair_play.peeker, api.FINDING_KIND_PEEKING, 3),
        ("three-card", fair_play.thrower, api.FINDING_KIND_THROWING, 5),
    ],
)
def test_a_cheat_scores_over_the_threshold_and_the_expert_opposite_does_not(
    variant, cheat, kind, matches
):
    played = [fair_play.play(variant, (cheat, fair_play.expert), seed) for seed in range(matches)]
    seen = list(map(fair_play.screened, played))
    cheats, experts = (
        TESTS[kind].score(
            [
                Screened("", "p", "o", evidence_of(r, seat, s, "t"))
                for r, s in zip(played, seen, strict=True)
            ]
        )
        for seat in (0, 1)
    )
    threshold = TESTS[kind].threshold_in(variant_to_proto(VARIANTS[variant]))
    assert cheats.value >= threshold > experts.value
    assert cheats.matches[0].evidence.flagged[kind].decisions


def test_a_threshold_rises_with_a_sites_players_but_not_with_its_cheats():
    ordinary = [math.sin(each) for each in range(300)]
    assert threshold_among(5, ordinary + [50] * 15) == 5
    assert threshold_among(5, [each + 6 for each in ordinary]) > 7
    assert threshold_among(5, [9] * 199) == 5


@pytest.mark.database
async def test_evidence_adds_up_to_one_report_and_punishes_nobody(databases):
    async with archive_in_this_process(await databases.new_database()) as service:
        cheat, honest = [(await service.new_guest()).account.id for _ in range(2)]
        await service.store(finished(cheat, honest))  # A casual one is not screened.
        counts = []
        for _ in range(3):
            [table_id] = await service.store(finished(cheat, honest, rated=True))
            leased = await service.LeaseMatch(LeaseMatchRequest())
            assert json.loads(leased.record_json)["table_id"] == table_id
            assert not (await service.LeaseMatch(LeaseMatchRequest())).table_id
            seats = [{"evidence": Evidence(following=each)} for each in (4, -4)]
            for _ in range(2):
                await service.StoreEvidence(StoreEvidenceRequest(table_id=table_id, seats=seats))
            counts.append(len(found := await service.database.read(reports.page, "", "", 9)))
        assert counts == [0, 1, 1]
        finding = found[0].finding
        assert (finding.score, len(finding.table_ids), found[0].reported_seat) == (8, 2, 0)
        assert finding.other_explanations
        assert not await service.database.read(reports.page, cheat, "", 9, only_own=True)
        request = admin_pb2.ListAuditLogRequest(account_id=cheat)
        assert not (await service.ListAuditLog(request)).entries


@pytest.mark.parametrize(("asked_after_ms", "reports_made"), [(60_500, 1), (62_000, 0)])
async def test_questions_count_until_the_match_ends_though_its_clock_stood_still(
    databases, asked_after_ms, reports_made
):
    async with archive_in_this_process(await databases.new_database()) as service:
        cheat, honest, asker = [(await service.new_guest()).account.id for _ in range(3)]
        given = finished(cheat, honest, rated=True, at=days_ago(0.5))
        timeline = Timeline(opened_at=given.match.finished_at, events=[{"elapsed_ms": 60_000}])
        given.details.timeline.CopyFrom(timeline)
        [table_id] = await service.store(given)
        at = time_to_proto((timeline.opened_at.ToMilliseconds() + asked_after_ms) / 1000)
        asked = [{"digest": each, "account_id": asker, "asked_at": at} for each in "abc"]
        await service.StoreQuestions(StoreQuestionsRequest(questions=asked))
        seats = [{"positions": {each: {} for each in "abc"}}, {}]
        await service.StoreEvidence(StoreEvidenceRequest(table_id=table_id, seats=seats))
        assert len(await service.database.read(reports.page, "", "", 9)) == reports_made


async def play(table, choose):
    async for view in table:
        if view.legal_moves:
            with suppress(StaleMove):  # The other seat may act out of turn.
                await table.play(await choose(view))


@pytest.mark.database
async def test_a_second_accounts_questions_are_found_and_the_victim_is_refunded_once(
    services, admin, people
):
    cheat, victim, helper = await people(3)
    invitation = await cheat.invite("five-card", rated=True, target=11)
    tables = await asyncio.gather(
        invitation.table(), (await victim.join_invitation(invitation.code)).table()
    )
    before = (await victim.profile()).standings
    asked = set()

    async def with_help(view):
        if view.tricks and len(view.legal_moves) > 1 and view.seats_to_act == [tables[0].seat]:
            asked.add((view.hand_number, len(view.tricks)))
        moves = [each.move for each in (await helper.advise(view)).moves]
        return next((each for each in moves if each.cards), moves[0])

    async def until_enough(view):
        if len(asked) >= 4:
            await tables[1].resign()
        return next((each for each in view.legal_moves if each.cards), view.legal_moves[0])

    await asyncio.gather(play(tables[0], with_help), play(tables[1], until_enough))

    async def finding():
        found = [
            e async for e in admin.reports(cheat.id) if e.finding.kind == api.FINDING_KIND_ASKING
        ]
        return found and found[0]

    report = await eventually(finding)
    assert report.finding.other_account_id == helper.id
    match = await anext(admin.matches(cheat.id))
    with refused("TABLE_NOT_FOUND"):
        await admin.void(helper.id, [match.table.id])
    for refunded in (max(0, -min(match.rating_changes)), 0):
        done = await admin.void(cheat.id, [match.table.id], report_id=report.id)
        assert done.refunded_points == refunded
    for client in (cheat, victim):
        after = (await client.profile()).standings
        assert [(e.rating, e.played) for e in after] == [(e.rating, e.played) for e in before]
    notices = (await victim.notices()).notices
    has_lost = match.rating_changes[tables[1].seat] < 0
    assert [each.refund.table_ids for each in notices] == [[match.table.id]] * has_lost
    assert (await anext(admin.matches(victim.id))).voided


async def test_voiding_a_cheats_wins_gives_up_their_place(admin, people):
    cheat, victim = clients = await people(2)
    code = (await cheat.create_tournament("Cup", length=600, target=3)).code
    await join_all(clients, code)
    tables = await sit_down(clients, code)
    await victim.pause_entry(code)
    await tables[1].resign()
    await view_when(cheat, code, lambda view: view.own_entry.score)
    await eventually(lambda: anext(admin.matches(cheat.id), None))
    assert not (await admin.void(victim.id, days=1)).table_ids
    assert (await admin.void(cheat.name, days=1)).table_ids == [tables[0].id]
    places = (await victim.tournament(code)).standings
    assert [(e.players[0].account_id, e.disqualified) for e in places] == [
        (victim.id, False),
        (cheat.id, True),
    ]
    await admin.tournaments.cancel(code)
