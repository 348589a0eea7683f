"""What is deleted, and when."""

import asyncio

import grpc
import pytest
from sqlalchemy import func, select

from bura.internal.v1 import archiving_pb2 as api
from bura.v1 import admin_pb2, archive_pb2, standings_pb2
from bura_cli.hosting.children import free_port
from bura_players.retention import sweep
from bura_players.storage import identity, schema
from bura_players.times import timestamp
from tests.support.archives import WEBHOOK_SECRET, days_ago, finished, ids_of, new_account
from tests.support.playing import bearer
from tests.support.waiting import eventually

pytestmark = [pytest.mark.database, pytest.mark.extended]


@pytest.fixture
def sweep_in():
    async def run(archive, days, record_days=None):
        await sweep(archive.database, record_days, days_ago(-days))

    return run


async def prune(archive, **request):
    asked = archive_pb2.PruneMatchesRequest(**request)
    return [each.matches async for each in archive.PruneMatches(asked)]


async def test_by_default_only_what_is_no_result_expires(start_archive, sweep_in):
    archive, nino = await start_archive(), new_account()
    aborted = finished(nino, "", winner=None, never_started=True)
    stored = await archive.store(aborted, finished(nino, "", at=days_ago(4000)))
    await sweep_in(archive, days=6)
    assert await archive.history(nino, is_scored=None) == [stored]
    await sweep_in(archive, days=4000)
    assert await archive.history(nino, is_scored=None) == [stored[1:]]


async def test_a_new_practice_table_lasts_a_week_and_is_no_result(start_archive, sweep_in, sql):
    nowhere = f"http://127.0.0.1:{free_port()}"
    archive = await start_archive(webhook_urls=nowhere, webhook_secret=WEBHOOK_SECRET)
    nino, connection = new_account(), sql(archive.url)
    new, earlier = finished(nino, "", at=days_ago(0)), finished(nino, "")
    from_redis = finished(nino, "", at=days_ago(2))
    for each in (new, earlier, from_redis):
        each.match.table.practice.set_hands = 1
    stored = await archive.store(new, earlier)
    stored.append(await archive.store_migrated(from_redis, days_ago(-50)))
    is_earlier = schema.matches.matches.c.table_id == stored[1]
    connection.execute(schema.matches.matches.update().where(is_earlier).values(is_result=True))

    assert ids_of(await archive.results()) == [stored[1]]
    assert not connection.execute(select(schema.matches.webhook_deliveries)).all()
    assert await archive.review(stored[0])
    await sweep_in(archive, days=6)
    assert await archive.history(nino) == [stored]
    await sweep_in(archive, days=8)
    assert await archive.history(nino) == [stored[1:]]
    assert not connection.execute(select(schema.trainer.reviews)).all()
    await sweep_in(archive, days=4000)
    assert await archive.history(nino) == [[stored[1]]]


async def test_record_days_shortens_no_life_that_redis_promised(start_archive, sweep_in):
    archive = await start_archive(retry_window=1e-6)
    await archive.store(finished(at=days_ago(31)))
    kept = [await archive.store_migrated(finished(at=days_ago(40)), days_ago(-50))]
    kept += await archive.store(finished(at=days_ago(29)))
    await start_archive(archive.url, record_days=30)

    async def is_swept():
        return ids_of(await archive.results()) == kept

    await eventually(is_swept)
    await sweep_in(archive, days=49, record_days=30)
    assert ids_of(await archive.results()) == kept[:1]
    await sweep_in(archive, days=51, record_days=30)
    assert not await archive.results()


async def test_a_match_that_arrives_too_old_stays_until_it_is_confirmed(start_archive, sweep_in):
    archive = await start_archive(retry_window=86_400)
    stored = await archive.store(finished(at=days_ago(40)))
    await sweep_in(archive, days=1.5, record_days=30)
    assert ids_of(await archive.results()) == stored
    await sweep_in(archive, days=2.5, record_days=30)
    assert not await archive.results()


async def test_prune_deletes_older_matches_whole_and_is_audited(start_archive, sql):
    archive, nino = await start_archive(), new_account()
    old = [finished(nino, *(new_account() for _ in "abc"), at=days_ago(9)) for _ in range(210)]
    await asyncio.gather(*map(archive.store, old))
    kept = await archive.store(finished(nino, ""))
    before = timestamp(days_ago(5))

    assert await prune(archive, before=before, validate_only=True) == [210]
    assert await prune(archive, before=before) == [0, 200, 210]
    assert await archive.history(nino) == [kept]
    connection = sql(archive.url)
    for table in (schema.matches.matches, schema.matches.match_details, schema.matches.history):
        assert connection.scalar(select(func.count()).select_from(table)) == 1
    (entry,) = (await archive.ListAuditLog(admin_pb2.ListAuditLogRequest())).entries
    assert (entry.operator, entry.action) == ("tests", "prune")


@pytest.mark.parametrize("before", [None, timestamp(days_ago(-1))])
async def test_prune_needs_a_time_in_the_past(archive, before):
    with pytest.raises(grpc.RpcError, match="INVALID_ARGUMENT"):
        await prune(archive, before=before)


async def test_a_pruned_match_that_is_sent_again_is_neither_kept_nor_rated_again(start_archive):
    archive = await start_archive()
    nino = await archive.new_guest()
    given = finished(nino.account.id, new_account(), rated=True)
    await archive.store(given)
    assert (await prune(archive, before=timestamp(days_ago(0))))[-1] == 1
    await archive.ConfirmMatch(api.ConfirmMatchRequest(table_id=given.match.table.id))
    await archive.store(given)
    assert not await archive.results()
    request, token = standings_pb2.GetProfileRequest(), bearer(nino.access_token)
    profile = await archive.standings.GetProfile(request, metadata=token)
    assert profile.standings[0].rated_played == 1


async def test_what_players_were_promised_holds_until_a_setting_says_otherwise(
    start_archive, sweep_in
):
    archive = await start_archive(retry_window=1e-6)
    await archive.database.write(identity.change, record_days=90)
    stored = await archive.store(finished(at=days_ago(0)))
    await prune(archive, before=timestamp(days_ago(1)))

    async def what_is_left(**when):
        await sweep_in(archive, **when)
        log = await archive.ListAuditLog(admin_pb2.ListAuditLogRequest())
        return ids_of(await archive.results()), len(log.entries)

    assert await what_is_left(days=89) == (stored, 1)
    assert await what_is_left(days=91, record_days=365) == (stored, 1)
    assert await what_is_left(days=91) == ([], 0)
