"""The operators' stream of finished matches, and exports."""

import asyncio

import grpc
import pytest

from bura.internal.v1 import archiving_pb2 as api
from bura.v1 import account_pb2, archive_pb2
from bura_players.matches import store as matches
from bura_players.matches.match import IncomingMatch
from bura_players.storage.dialects import begin, dialect_of
from bura_players.times import timestamp
from tests.support.archives import days_ago, finished, ids_of

pytestmark = [pytest.mark.database, pytest.mark.extended]


async def test_it_resumes_from_any_cursor_and_leaves_out_what_is_no_result(start_archive):
    archive = await start_archive()
    load_test = finished()
    load_test.match.table.players[0].kind = account_pb2.ACCOUNT_KIND_LOAD_TEST
    given = [finished(at=days_ago(n % 10 + 0.5)) for n in range(230)]
    await asyncio.gather(*map(archive.store, [load_test, *given]))
    await archive.store(finished(never_started=True))

    every = await archive.results()
    assert sorted(ids_of(every)) == sorted(ids_of(given))
    for seen in (0, 99, 100, 229):
        assert await archive.results(cursor=every[seen].cursor) == every[seen + 1 :]

    since = timestamp(days_ago(2))
    recent = {e.match.table.id: e.details.record_json for e in given[::10] + given[1::10]}
    streamed = await archive.results(since=since, with_records=True)
    assert {each.match.table.id: each.record_json for each in streamed} == recent
    exported = [each async for each in archive.ExportMatches(api.ExportMatchesRequest(since=since))]
    assert sorted((each.table_id, each.record_json) for each in exported) == sorted(recent.items())
    assert len([each async for each in archive.ExportMatches(api.ExportMatchesRequest())]) == 230


async def test_a_row_that_commits_late_is_not_skipped(start_archive, sql):
    archive = await start_archive()
    (first,) = await archive.store(finished())
    stream = archive.StreamResults(archive_pb2.StreamResultsRequest())
    assert ids_of([await stream.read()]) == [first]

    slow_replica, late, overtaking = sql(archive.url), finished(), finished()
    begin(slow_replica, dialect_of(slow_replica).begin_write)
    matches.store(slow_replica, [IncomingMatch.checked(late)], [], days_ago(0))
    storing = asyncio.create_task(archive.store(overtaking))
    await asyncio.wait([storing], timeout=0.3)  # Its chance to get ahead.
    assert ids_of(await archive.results()) == [first]
    slow_replica.commit()
    await storing
    assert ids_of([await stream.read(), await stream.read()]) == ids_of([late, overtaking])
    stream.cancel()


async def test_a_cursor_outlives_its_match(start_archive):
    archive = await start_archive()
    _, *kept = await archive.store(finished(at=days_ago(9)), finished(), finished())
    cursor = (await archive.results())[0].cursor
    request = archive_pb2.PruneMatchesRequest(before=timestamp(days_ago(5)))
    assert [each.matches async for each in archive.PruneMatches(request)][-1] == 1
    assert ids_of(await archive.results(cursor=cursor)) == kept


async def test_a_cursor_that_a_restore_undid_is_refused_even_once_its_place_is_taken(start_archive):
    archive = await start_archive()
    await archive.store(finished())
    dump = await archive.dump()
    await archive.store(finished())
    kept, undone = await archive.results()
    await archive.load(dump, replace=True)
    newer = []
    for _ in range(3):
        with pytest.raises(grpc.RpcError, match="FAILED_PRECONDITION"):
            await archive.results(cursor=undone.cursor)
        newer += await archive.store(finished())
    assert ids_of(await archive.results(cursor=kept.cursor)) == newer


@pytest.mark.parametrize("cursor", ["12", "?", "ნ", "A" * 23, "c" * 4000])
async def test_a_cursor_that_we_did_not_give_is_refused(archive, cursor):
    with pytest.raises(grpc.RpcError, match="INVALID_ARGUMENT"):
        await archive.results(cursor=cursor)


async def test_a_rated_match_comes_with_its_rating_changes(start_archive):
    archive = await start_archive()
    await archive.store(finished(rated=True, at=days_ago(0)))
    [result] = await archive.results()
    assert result.match.rating_changes[0] > 0
