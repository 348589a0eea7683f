"""Filters and pages of an account's matches."""

import asyncio

import pytest

from bura.v1 import standings_pb2, standings_pb2_grpc
from tests.support.archives import archive_client, days_ago, finished, new_account
from tests.support.playing import bearer, refused, resigned_match

pytestmark = [pytest.mark.database, pytest.mark.extended]


async def ids_in(history):
    return [each.table.id async for each in history]


async def test_history_is_filtered(brisk_services, guests):
    player, *others = clients = await guests(brisk_services, 4)
    rated = await resigned_match([player, others[0]], rated=True)
    short = await resigned_match([player, others[1]], variant="three-card")
    teams = await resigned_match(clients, variant="two-vs-two")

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
    player, stranger = await guests(brisk_services, 2)
    account_id = player.credentials.account.id
    stored = [
        finished(account_id, new_account(), at=days_ago(1 + n / 1000), public=n > 120 and n % 3 > 0)
        for n in range(150)
    ]
    archive = await exits.enter_async_context(archive_client(brisk_services.players[0].address))
    await asyncio.gather(*map(archive.StoreMatch, stored))

    standings = stub(standings_pb2_grpc.StandingsServiceStub, brisk_services.players[0])
    request, pages = standings_pb2.ListMatchesRequest(account_id=account_id, page_size=5), []
    while not pages or request.page_token:
        page = await standings.ListMatches(request, metadata=bearer(stranger))
        pages.append([each.table.id for each in page.matches])
        request.page_token = page.next_page_token
    public = [each.match.table.id for each in stored if each.match.table.public]
    assert pages == [public[start : start + 5] for start in range(0, 20, 5)]
    assert await ids_in(player.history()) == [each.match.table.id for each in stored]
