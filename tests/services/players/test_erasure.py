"""A name leaves every answer at once, and a lapsed guest leaves no rows."""

import pytest
from sqlalchemy import select

from bura.internal.v1 import archiving_pb2, directory_pb2, feed_pb2, moderation_pb2
from bura.v1 import admin_pb2, lobby_pb2, standings_pb2
from bura_players.matches import deliveries
from bura_players.matches.match import unpack_details
from bura_players.privacy import erasing
from bura_players.storage import schema
from bura_serving.calls.text import ERASED_NAME
from tests.support.archives import days_ago, finished, ids_of
from tests.support.playing import bearer
from tests.support.waiting import eventually

pytestmark = [pytest.mark.database, pytest.mark.extended]


async def report(archive, match, note):
    chat = [{"seat": seat, "text": f"words of {seat}"} for seat in (0, 1)]
    made = {"table": match.table, "reported_seat": 1, "note": note, "chat": chat}
    await archive.StoreReport(moderation_pb2.StoreReportRequest(report=made))


async def test_no_answer_has_the_name_while_its_matches_are_yet_to_be_rewritten(start_archive):
    archive = await start_archive()
    leaver, stayer = await archive.new_guest(), await archive.new_guest()
    given = finished(leaver.account.id, stayer.account.id)
    [table_id], account_id = await archive.store(given), leaver.account.id
    await report(archive, given.match, "a note")

    def delete_and_stall(connection):
        erasing.begin(connection, account_id, days_ago(0))
        erasing.postpone(connection, account_id, days_ago(-1))
        deliveries.queue(connection, [1], ["a webhook"], 0)
        return deliveries.lease(connection, "a webhook", 0, 1, 1)

    [delivery] = await archive.database.write(delete_and_stall)
    history = standings_pb2.ListMatchesRequest()
    exported = archive.ExportMatches(archiving_pb2.ExportMatchesRequest())
    reports = (await archive.ReadReports(moderation_pb2.ReadReportsRequest())).page.reports
    answers = [
        await archive.get(table_id),
        await archive.standings.ListMatches(history, metadata=bearer(stayer.access_token)),
        await archive.ListMatchesOfPlayer(
            admin_pb2.ListMatchesOfPlayerRequest(account_id=account_id)
        ),
        *await archive.results(with_records=True),
        *[each async for each in exported],
        *reports,
        delivery.match,
        unpack_details(delivery.details),
    ]
    assert len(answers) == 8
    for answer in answers:
        assert ERASED_NAME.encode() in answer.SerializeToString()
        assert f" {account_id}".encode() not in answer.SerializeToString()  # The end of its name.
    assert (reports[0].note, [each.text for each in reports[0].chat]) == ("", ["words of 1"])
    confirmed = await archive.ConfirmMatch(archiving_pb2.ConfirmMatchRequest(table_id=table_id))
    late = await archive.StoreMatch(finished(stayer.account.id, account_id))
    assert confirmed.erased_account_ids == late.erased_account_ids == [account_id]


async def test_a_lapsed_guests_own_rows_go_and_its_opponent_keeps_the_matches(start_archive, sql):
    archive = await start_archive()
    gone, stayer = [(await archive.new_guest()).account.id for _ in range(2)]
    given = [finished(gone, stayer, rated=True, at=days_ago(n + 1)) for n in range(60)]
    await archive.store(*given)
    await archive.review(given[0].match.table.id)
    await archive.attempt(gone, "a1")
    for pair in ((gone, stayer), (stayer, gone)):
        relation = dict(zip(("account_id", "other_id"), pair, strict=True))
        request = directory_pb2.StoreRelationRequest(relation=lobby_pb2.RELATION_BLOCK, **relation)
        await archive.StoreRelation(request)
    connection, accounts = sql(archive.url), schema.accounts.accounts

    def tables_with_own_rows():
        return {
            table.name
            for table in schema.metadata.tables.values()
            for column in table.c
            if (column.name in ("account_id", "other_id") or column is accounts.c.id)
            and connection.execute(select(table).where(column == gone)).first()
        }

    written_in_batches = {"account_links", "active_days"}
    assert len(tables_with_own_rows() - written_in_batches) == 8
    connection.execute(accounts.update().where(accounts.c.id == gone).values(expires_ms=1))
    await eventually(lambda: not tables_with_own_rows())
    assert await archive.review(given[1].match.table.id)
    assert not tables_with_own_rows()
    assert await archive.history(stayer, page_size=100, opponent_id=gone) == [ids_of(given)]
    for each in (given[0], given[-1]):
        kept = await archive.get(each.match.table.id)
        assert [p.name for p in kept.match.table.players] == [ERASED_NAME, f"ნინო {stayer}"]
    feed = await archive.ListChanges(feed_pb2.ListChangesRequest())
    assert [each.WhichOneof("kind") for each in feed.changes] == ["unblocked"] * 2
