"""Histories answer the same from Redis and from the archive."""

import asyncio

import pytest
from bura_matchmaker.standings.history import History

from bura.v1 import standings_pb2, standings_pb2_grpc
from bura_serving.calls.text import ERASED_NAME
from bura_serving.redis.client import Redis
from bura_serving.redis.settings import RedisSettings
from tests.support.archives import archive_client, days_ago, finished, new_account
from tests.support.playing import bearer, played, refused, resigned_match
from tests.support.waiting import eventually

pytestmark = [pytest.mark.database, pytest.mark.extended]


async def ids_in(history):
    return [each.table.id async for each in history]


async def has_left_redis(services, *clients):
    keys = [await services.redis.keys(f"*history*{c.credentials.account.id}*") for c in clients]
    return not any(keys)


async def history_in(services, exits):
    redis = await Redis.connect(
        RedisSettings.model_validate({"redis_url": services.redis.url, "redis_wait_replicas": 0})
    )
    exits.push_async_callback(redis.close)
    return History(redis, 90)


async def test_history_is_filtered(brisk_services, guests):
    player, *others = clients = await guests(brisk_services, 4)
    rated = await resigned_match([player, others[0]], rated=True)
    short = await resigned_match([player, others[1]], variant="three-card")
    teams = await resigned_match(clients, variant="two-vs-two")
    if brisk_services.players:
        await eventually(lambda: has_left_redis(brisk_services, *clients))

    matches = [each async for each in player.history(page_size=1)]
    assert [each.table.id for each in matches] == [teams.id, short.id, rated.id]
    assert matches[2].rating_changes[rated.seat] < 0
    assert await ids_in(player.history(variant="three-card")) == [short.id]
    assert await ids_in(player.history(rated=True)) == [rated.id]
    assert await ids_in(player.history(rated=False, page_size=1)) == [teams.id, short.id]
    assert await ids_in(player.history(rated=True, variant="three-card")) == []
    for seat, other in enumerate(teams.info.players):
        against = await ids_in(player.history(opponent_id=other.account_id, variant="two-vs-two"))
        assert against == [teams.id] * (seat % 2 != teams.seat % 2)
    with refused("MALFORMED_REQUEST"):
        await ids_in(player.history(opponent_id="Nino"))


async def test_no_page_is_empty_while_more_follow(brisk_services, guests, exits, stub):
    """Half are in Redis and half in the archive, if there is one, and some are in both."""
    player, stranger = await guests(brisk_services, 2)
    account_id, history = player.credentials.account.id, await history_in(brisk_services, exits)
    stored = [
        finished(account_id, new_account(), at=days_ago(1 + n / 1000), public=n > 120 and n % 3 > 0)
        for n in range(150)
    ]
    in_redis = stored
    if brisk_services.players:
        archive = await exits.enter_async_context(archive_client(brisk_services.players[0].address))
        in_redis = stored[::2]
        await asyncio.gather(*map(archive.StoreMatch, stored[1::2] + stored[::4]))
    await asyncio.gather(*(history.add(account_id, each.match) for each in in_redis))

    standings = stub(standings_pb2_grpc.StandingsServiceStub, brisk_services.matchmakers[0])
    request, pages = standings_pb2.ListMatchesRequest(account_id=account_id, page_size=5), []
    while not pages or request.page_token:
        page = await standings.ListMatches(request, metadata=bearer(stranger))
        pages.append([each.table.id for each in page.matches])
        request.page_token = page.next_page_token
    public = [each.match.table.id for each in stored if each.match.table.public]
    assert pages == [public[start : start + 5] for start in range(0, 20, 5)]
    assert await ids_in(player.history()) == [each.match.table.id for each in stored]


async def test_an_old_history_moves_only_as_the_archive_gets_its_matches(
    brisk_services, guests, exits
):
    services = brisk_services
    (player,) = await guests(services, 1)
    account_id, history = player.credentials.account.id, await history_in(services, exits)
    archive = await exits.enter_async_context(archive_client(services.players[0].address))
    early, late = (finished(account_id, "", at=days_ago(n), rated=True) for n in (1, 2))
    expected = [standings_pb2.FinishedMatch(rating_changes=[n, -n]) for n in (5, 7)]
    for summary, stored in zip(expected, (early, late), strict=True):
        summary.MergeFrom(stored.match)
        await history.add(account_id, summary)
    await archive.StoreMatch(early)
    await services.matchmakers[0].stop()
    await services.matchmakers[0].start()

    async def only_the_late_one_is_in_redis():
        return [each async for each in history.batches(account_id)] == [expected[1:]]

    await eventually(only_the_late_one_is_in_redis)
    assert [each async for each in player.history()] == expected
    await archive.StoreMatch(late)
    await eventually(lambda: has_left_redis(services, player))
    assert [each async for each in player.history()] == expected


async def test_a_deleted_name_leaves_a_history_that_redis_still_holds(deploy, guests):
    services = await deploy()
    stayer, leaver = clients = await guests(services, 2)
    table = await resigned_match(clients, rated=True)
    await eventually(lambda: played(stayer))
    await leaver.delete_account()

    async def erased_match():
        matches = [each async for each in stayer.history()]
        return (
            matches and matches[0].table.players[1 - table.seat].name == ERASED_NAME and matches[0]
        )

    assert (await eventually(erased_match)).rating_changes[table.seat] < 0
    assert not await has_left_redis(services, stayer)
