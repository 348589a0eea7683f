"""Reviews hand by hand, in each language and across versions, and progress by cause."""

import asyncio
import json
import re
from math import inf
from types import SimpleNamespace

import grpc
import pytest

from bura.internal.v1 import trainer_data_pb2 as data
from bura.internal.v1.trainer_data_pb2_grpc import TrainerDataServiceStub
from bura.v1.replay_pb2 import GetReviewResponse
from bura_coach.engine.reviewing.review import Judgements
from bura_coach.review_messages import comparisons_in
from bura_coach.reviewer import Reviewer, Share
from bura_coach.trainer.api.reviews import Reviews
from bura_coach.trainer.peers import TrainerData
from bura_coach.trainer.puzzles.collection import puzzles
from bura_coach.workers.pool import Workers
from bura_serving.auth.peers import Peer
from bura_serving.auth.tokens import Role, Tokens
from bura_serving.calls.budgets import Budgets
from bura_serving.refusals import Refused
from tests.services.coach.test_service import MATCH
from tests.support.accounts import SECRET, token_for
from tests.support.playing import bearer, refused
from tests.trainer.test_replays import arrival, careless_match

pytestmark = pytest.mark.extended


@pytest.fixture
async def store(two_coaches):
    """Calls the players service as the coach does."""
    async with grpc.aio.insecure_channel(two_coaches.players[0].address) as channel:
        stub, caller = TrainerDataServiceStub(channel), bearer(token_for(Role.SERVICE))
        yield lambda method, request: getattr(stub, method)(request, metadata=caller)


async def match_with_mistakes(client, **terms):
    """Returns its id, and the review of its record, which is not kept."""
    while True:
        table, _ = await careless_match(client, target=5, **terms)
        review = await client.review(await client.get_record(table.id))
        if review.seats[table.seat].blunders and review.decisions[-1].hand > 1:
            await arrival(client, table.id)
            return table, review


async def test_a_stream_has_ones_own_hands_first_and_adds_up_to_the_review(two_coaches, guests):
    [client] = await guests(two_coaches, 1)
    table, review = await match_with_mistakes(client)
    record, trainer = await client.get_record(table.id), client.trainer
    for match, seat in ((table.id, None), (record, 1 - table.seat)):
        *sent, last = [each async for each in trainer.stream_review(match, seat=seat)]
        assert (last.done.review, last.done.kept) == (review, match is not record)
        first = table.seat if seat is None else seat
        decisions = [decision for each in sent for decision in each.hand.decisions]
        assert decisions == sorted(review.decisions, key=lambda each: each.seat != first)
        for hand in (each.hand for each in sent):
            assert {(d.hand, d.seat) for d in hand.decisions} == {(hand.hand, *hand.seats)}
        assert hand.judged_count == hand.total_count == len(decisions)
    [only] = [each async for each in trainer.stream_review(table.id)]
    assert only.done.review == review
    for reason, match, seat in (
        ("MALFORMED_REQUEST", record, 2),
        ("MALFORMED_REQUEST", "", 0),
        ("BAD_RECORD", {"variant": "three-card"}, 0),
    ):
        with refused(reason):
            await anext(trainer.stream_review(match, seat=seat))


async def test_a_review_is_kept_as_codes_and_told_in_any_language(two_coaches, guests, store):
    [client] = await guests(two_coaches, 1)
    table, review = await match_with_mistakes(client)
    assert (await client.trainer.review(table.id)).review == review
    verdicts = [verdict for each in review.decisions for verdict in (each.card, each.call)]
    assert all(bool(each.label) == bool(each.comparison.text) for each in verdicts)
    kept = (await store("ReadReview", data.ReadReviewRequest(table_id=table.id))).review
    assert not any("text" in str(each) for each in comparisons_in(kept))

    client.trainer.language = "ka"
    retold = (await client.trainer.review(table.id)).review
    assert retold == await client.review(await client.get_record(table.id), language="ka")
    assert not any(re.search("[a-z]", each.text) for each in comparisons_in(retold))


async def test_an_older_coachs_review_counts_until_it_is_made_afresh(two_coaches, guests, store):
    [client] = await guests(two_coaches, 1)
    table, review = await match_with_mistakes(client)
    trainer, seat = client.trainer, {"kinds": [{"kind": 1, "decisions": 999}]}
    old = data.StoreReviewRequest(table_id=table.id, review={"complete": True}, seats=[seat] * 2)
    await store("StoreReview", old)
    before = await trainer.progress()
    assert (before.total.decisions, before.unreviewed_table_ids[0]) == (999, table.id)

    assert (await trainer.review(table.id)).review == review
    after = await trainer.progress()
    assert after.total.given_away == pytest.approx(review.seats[table.seat].given_away)
    assert table.id not in after.unreviewed_table_ids


async def test_a_full_coach_gives_an_older_coachs_review_rather_than_none(two_coaches, guests):
    [client] = await guests(two_coaches, 1)
    table, _ = await careless_match(client, target=1)
    await arrival(client, table.id)
    record, full = json.dumps(await client.get_record(table.id)), Workers(1, 0, Budgets(1, 60))
    call = SimpleNamespace(
        caller=client.credentials.account, context=SimpleNamespace(time_remaining=lambda: None)
    )
    async with grpc.aio.insecure_channel(two_coaches.players[0].address) as channel:
        store = TrainerData(Peer(channel, Tokens(SECRET), "coach"))

        async def answer():
            [only] = [x async for x in Reviews(full, store).stream(table.id, record, 0, "", call)]
            return only.done

        with pytest.raises(Refused, match="busy"):
            await answer()
        old = {"complete": True, "decisions": [{"hand": 1, "label": 3, "given_away": 0.5}]}
        kept = data.StoreReviewRequest(table_id=table.id, review=old, seats=[{}, {}])
        await store.store_review(kept)
        assert await answer() == GetReviewResponse(review=old, kept=True, outdated=True)


async def test_a_review_takes_the_idle_workers_and_comes_out_the_same():
    reviews, most_busy, short = [], [], MATCH | {"hands": MATCH["hands"][:1]}
    for count in (1, 3):
        workers = Workers(count, 64, Budgets(count, 60))
        reviewer = await Reviewer.of(json.dumps(short), Share(workers, "nino", inf), Judgements())
        reviewing, busy = asyncio.create_task(reviewer.whole("en")), 0
        while not reviewing.done():
            await asyncio.wait([reviewing], timeout=0.005)
            busy = max(busy, workers.busy)
        reviews.append(reviewing.result())
        most_busy.append(busy)
        workers.stop()
    assert most_busy == [1, 3]
    assert reviews[0] == reviews[1]


async def test_progress_from_ones_own_moves_is_the_reviews_and_has_causes(two_coaches, guests):
    client, stranger = await guests(two_coaches, 2)
    table, review = await match_with_mistakes(client, public=True)
    trainer, own = client.trainer, review.seats[table.seat]
    with refused("NOT_YOUR_TABLE"):
        await stranger.trainer.add_to_progress(table.id)
    assert await trainer.add_to_progress(table.id)
    progress = await trainer.progress()
    assert table.id not in progress.unreviewed_table_ids
    assert progress.total.given_away == pytest.approx(own.given_away)

    tallies = [each.tally for each in progress.causes]
    assert sum(each.count for each in tallies) == own.inaccuracies + own.mistakes + own.blunders
    assert tallies == sorted(tallies, key=lambda each: -each.given_away)
    listed = {each.id: each.puzzle_count for each in await trainer.causes()}
    for place, cause in enumerate(progress.causes):
        assert (await trainer.lesson(cause.lesson_id)).title == cause.lesson_title
        assert listed.get(cause.tally.cause_id, 0) == cause.puzzle_count
        worst = cause.tally.worst
        [then] = [d for d in review.decisions if (d.hand, d.number) == (worst.hand, worst.number)]
        assert (then.move, bool(then.label)) == (worst.played, True)
        assert len(cause.puzzles) == min(cause.puzzle_count, 3 * (place < 3))
        more = [await trainer.next_puzzle(cause=cause.tally.cause_id)] if cause.puzzle_count else []
        for puzzle in (*cause.puzzles, *more):
            assert cause.tally.cause_id in [each.value for each in puzzles()[puzzle.id].causes]
