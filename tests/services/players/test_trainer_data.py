"""Reviews, progress and puzzle results. Downloads, erasing and backups are in test_every_table."""

import asyncio

import pytest
from sqlalchemy import func, select

from bura.internal.v1 import trainer_data_pb2 as api
from bura.v1.puzzle_pb2 import PUZZLE_STATUS_FAILED, PUZZLE_STATUS_SOLVED
from bura_players.storage import schema
from tests.support.archives import days_ago, finished, new_account
from tests.support.playing import refused
from tests.support.waiting import eventually

pytestmark = [pytest.mark.database, pytest.mark.extended]


async def progress_of(archive, account_id, **request):
    asked = api.ReadProgressRequest(
        account_id=account_id, **{"match_count": 50, "coach_version": "new"} | request
    )
    found = await archive.ReadProgress(asked)
    return [each.table_id for each in found.matches], list(found.unreviewed_table_ids)


async def puzzles_of(archive, account_id, **request):
    return await archive.ReadPuzzles(api.ReadPuzzlesRequest(account_id=account_id, **request))


async def test_a_review_counts_once_and_only_for_a_match_that_is_here(archive):
    nino = new_account()
    old, new, five_card = await archive.store(
        finished(nino, "", at=days_ago(3)),
        finished("", nino, at=days_ago(2)),
        finished(nino, "", variant=2),
    )
    assert not await archive.review("0" * 24)
    assert await progress_of(archive, nino) == ([], [five_card, new, old])
    assert all(await asyncio.gather(*map(archive.review, [new, old, new, old])))
    assert await progress_of(archive, nino) == ([old, new], [five_card])
    assert await progress_of(archive, nino, match_count=1) == ([new], [five_card])
    assert await progress_of(archive, nino, variant=2) == ([], [five_card])
    assert (await puzzles_of(archive, nino)).standing.mistakes_due == 2
    assert (await archive.ReadReview(api.ReadReviewRequest(table_id=old))).review.complete
    assert not (await archive.ReadReview(api.ReadReviewRequest(table_id=five_card))).ListFields()


async def test_another_coachs_review_replaces_the_old_and_what_was_put_right_stays_so(archive):
    [table_id] = await archive.store(finished(nino := new_account(), ""))
    await archive.review(table_id, mistakes=3, version="")
    await archive.attempt(nino, f"{table_id}-1-0", puzzle_rating=0)
    assert await progress_of(archive, nino) == ([table_id], [table_id])
    await archive.review(table_id, mistakes=2)
    assert await progress_of(archive, nino) == ([table_id], [])
    kept = await archive.ReadReview(api.ReadReviewRequest(table_id=table_id))
    assert kept.review.coach_version == "new"
    due = await puzzles_of(archive, nino, next_mistake=True)
    assert (due.entry.puzzle_id, due.standing.mistakes_due) == (f"{table_id}-1-1", 1)


async def test_one_seats_findings_count_for_it_alone(archive):
    [table_id] = await archive.store(finished(nino := new_account(), dato := new_account()))

    async def store(seat, decisions):
        findings = {"kinds": [{"decisions": decisions}]}
        fields = {"table_id": table_id, "seat": seat, "findings": findings, "coach_version": "new"}
        return await archive.StoreFindings(api.StoreFindingsRequest(**fields))

    assert (await store(0, 7)).kept
    assert await progress_of(archive, nino) == ([table_id], [])
    assert await progress_of(archive, dato) == ([], [table_id])
    assert (await store(1, 0)).kept
    assert await progress_of(archive, dato) == ([], [])
    with refused("MALFORMED_REQUEST"):
        await store(2, 7)


async def test_a_practice_tables_review_is_kept_and_counts_for_nobody(archive):
    practice = finished(nino := new_account(), "")
    practice.match.table.practice.set_hands = 1
    [table_id] = await archive.store(practice)
    assert await progress_of(archive, nino) == ([], [])
    assert await archive.review(table_id)
    assert await progress_of(archive, nino) == ([], [])
    assert not (await puzzles_of(archive, nino)).standing.mistakes_due


async def test_only_the_first_attempt_is_rated_however_many_race(archive):
    nino = new_account()
    answers = await asyncio.gather(*(archive.attempt(nino, "a1", False) for _ in range(5)))
    [first] = [each for each in answers if each.HasField("rating_change")]
    assert first.standing.rating == 1500 + first.rating_change < 1500
    later = await archive.attempt(nino, "a1")
    assert (later.standing.rating, later.standing.tried) == (first.standing.rating, 1)
    assert (later.standing.solved, later.standing.mistakes_due) == (0, 0)
    await archive.attempt(nino, "a1", False)
    assert dict((await puzzles_of(archive, nino)).tried) == {"a1": PUZZLE_STATUS_SOLVED}


async def test_a_harder_puzzle_pays_more_and_the_rating_settles(archive):
    easy, hard = [await archive.attempt(new_account(), "a1", puzzle_rating=r) for r in (1100, 1900)]
    assert 0 < easy.rating_change < hard.rating_change
    nino = new_account()
    answers = [await archive.attempt(nino, f"p{n}", n % 2, puzzle_rating=1800) for n in range(40)]
    assert abs(answers[-1].standing.rating - 1800) < 100
    assert answers[-1].standing.deviation < 200


async def test_a_mistake_that_is_failed_again_goes_to_the_back(archive):
    [table_id] = await archive.store(finished(nino := new_account(), ""))
    await archive.review(table_id, mistakes=2)
    first, second = f"{table_id}-1-0", f"{table_id}-1-1"

    async def next_one(*skipped):
        return (await puzzles_of(archive, nino, next_mistake=True, skip_puzzle_ids=skipped)).entry

    assert (await next_one()).puzzle_id == first
    assert (await next_one(first)).puzzle_id == second
    failed = await archive.attempt(nino, first, False, puzzle_rating=0)
    assert (failed.HasField("rating_change"), failed.standing.tried) == (False, 0)
    assert (await next_one()).puzzle_id == second
    await archive.attempt(nino, second, puzzle_rating=0)
    assert ((await next_one()).puzzle_id, (await next_one()).status) == (
        first,
        PUZZLE_STATUS_FAILED,
    )


async def test_retention_takes_all_but_the_rating(start_archive, sql):
    archive = await start_archive(retry_window=1e-6)
    [table_id] = await archive.store(finished(nino := new_account(), "", at=days_ago(9)))
    await archive.review(table_id)
    await archive.attempt(nino, "old")
    connection, entries = sql(archive.url), schema.trainer.puzzle_entries
    connection.execute(entries.update().values(changed_ms=days_ago(9)))
    await archive.attempt(nino, "new")
    await start_archive(archive.url, record_days=5)

    def counts():
        tables = (
            schema.trainer.reviews,
            schema.trainer.progress,
            entries,
            schema.trainer.puzzle_ratings,
        )
        return [connection.scalar(select(func.count()).select_from(each)) for each in tables]

    await eventually(lambda: counts() == [0, 0, 1, 1])
    found = await puzzles_of(archive, nino)
    assert (list(found.tried), found.standing.tried) == (["new"], 2)


async def test_bad_requests_are_refused(archive):
    [table_id] = await archive.store(finished(new_account(), "", "", ""))
    for call in (
        archive.review(table_id),
        archive.review(table_id, mistakes=11),
        archive.review("no table"),
        archive.StoreReview(api.StoreReviewRequest(table_id=table_id)),
        archive.attempt("", "a1"),
        archive.attempt(new_account(), "\0"),
        archive.attempt(new_account(), "a1", request_id=""),
        puzzles_of(archive, new_account(), skip_puzzle_ids=["a1"] * 101),
    ):
        with refused("MALFORMED_REQUEST"):
            await call
