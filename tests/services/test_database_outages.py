"""PostgreSQL is away for longer than a token lasts, or fails over and loses a commit."""

import asyncio

import psycopg
import pytest

from bura.v1 import table_pb2 as api
from bura_serving.auth.revocations import GRACE_SECONDS
from bura_serving.auth.tokens import Tokens
from tests.services.table.seats import until_free
from tests.support.archives import archive_client, until_only_in_the_archive
from tests.support.databases import local_postgresql
from tests.support.deployment import SECRET
from tests.support.playing import leader_first, plain_move, play_out, resigned_match, seat_together
from tests.support.waiting import eventually

pytestmark = pytest.mark.postgresql


async def test_the_match_and_its_rating_changes_are_sent_again(deploy, guests, exits, tmp_path):
    primary = await exits.enter_async_context(local_postgresql(tmp_path, fsync="off"))
    url = await primary.new_database()
    standby = await exits.enter_async_context(local_postgresql(tmp_path, primary, fsync="off"))
    name, both = url.rpartition("/")[2], f"{primary.address},{standby.address}"
    services = await deploy(database_url=url.replace(primary.address, both), retry_window=4)
    archive = await exits.enter_async_context(archive_client(services.players[0].address))
    clients = await guests(services, 2)

    async def rated_results():
        return [each.match for each in await archive.results() if each.match.rating_changes]

    async def standby_has_both_accounts():
        return await standby.do("SELECT count(*) FROM accounts", name) == [(2,)]

    await eventually(standby_has_both_accounts, ignoring=psycopg.Error)
    await standby.stop()
    table = await resigned_match(clients, rated=True)
    before = await eventually(rated_results)
    primary.kill()
    record = await clients[0].get_record(table.id)
    await standby.start()
    assert await standby.do("SELECT count(*) FROM matches", name) == [(0,)]
    await standby.promote()

    await until_only_in_the_archive(services, table.id)
    assert await rated_results() == before
    assert [each async for each in clients[0].history()] == before
    assert await clients[0].get_record(table.id) == record


def has_expired(client):
    return Tokens(SECRET).verify_within(client.credentials.access_token, GRACE_SECONDS)[1]


async def test_seated_players_finish_though_their_tokens_expire(deploy, guests, exits, tmp_path):
    database = await exits.enter_async_context(local_postgresql(tmp_path, fsync="off"))
    url = await database.new_database()
    services = await deploy(coaches=1, token_seconds=3, retry_window=1, database_url=url)
    *pair, loner = clients = await guests(services, 3)
    tables = await seat_together(pair, "three-card", target=7, rated=True)
    tables.append(await loner.play_computer("three-card", target=2, pace=0, level="easy"))
    database.kill()
    await eventually(lambda: all(map(has_expired, clients)))
    services.tables[0].kill()
    await services.tables[0].start()

    await tables[0].say("still here")
    leader, *_ = leader_first(tables, pair)
    await leader.play(plain_move(leader.view))
    seen = await asyncio.gather(*map(play_out, tables))
    assert "still here" in [update.chat.text for update in seen[1]]
    assert api.MOVE_ORIGIN_COMPUTER in [update.event.move_made.origin for update in seen[2]]
    records = [await each.get_record(table.id) for each, table in zip(clients, tables, strict=True)]

    await database.start()
    for client, table, record in zip(clients, tables, records, strict=True):
        await until_only_in_the_archive(services, table.id)
        assert await client.get_record(table.id) == record
        (match,) = [each async for each in client.history()]
        assert match.result == table.view.match_result
        assert len(match.rating_changes) == (0 if client is loner else 2)
    ratings = [[each.rating for each in await client.standings() if each.played] for client in pair]
    winner = tables[0].view.match_result.winning_side == tables[1].seat
    assert ratings[winner] > ratings[not winner]
    await until_free(clients)
