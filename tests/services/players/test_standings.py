"""Ratings, leaderboards and history."""

import asyncio

import pytest

from bura.internal.v1.archiving_pb2 import StoreMatchRequest
from tests.support.archives import archive_client
from tests.support.playing import played, refused, resigned_match, seat_together
from tests.support.waiting import eventually


@pytest.mark.database
async def test_a_team_match_is_rated_once_however_often_it_is_reported(services, guests, exits):
    clients = await guests(services, 4)
    table = await resigned_match(clients, variant="two-vs-two", target=3, rated=True)
    (match,) = [each async for each in clients[0].history()]
    # A match to 11 would be worth 118.
    assert match.rating_changes == [-66 if n % 2 == table.seat % 2 else 66 for n in range(4)]

    archive = await exits.enter_async_context(archive_client(services.players[0].address))
    again = StoreMatchRequest(match=match, details=(await archive.get(table.id)).details)
    again.match.ClearField("rating_changes")
    await asyncio.gather(*map(archive.StoreMatch, [again] * 6))
    for player, change in zip(match.table.players, match.rating_changes, strict=True):
        standings = (await clients[0].profile(account_id=player.account_id)).standings
        assert [(s.rated_played, s.rating) for s in standings] == [
            (0, 1500),
            (0, 1500),
            (1, 1500 + change),
        ]
    assert [each async for each in clients[0].history()] == [match]


async def test_the_leaderboard_is_paged_and_shows_your_own_rank(deploy, guests):
    worst, middle, best, casual = await guests(await deploy(), 4)
    for loser, winner in ((worst, middle), (worst, best), (middle, best)):
        await resigned_match([loser, winner], rated=True)
    await resigned_match([best, casual])

    first = await worst.leaderboard("five-card", page_size=2)
    second = await casual.leaderboard("five-card", page_token=first.next_page_token)
    rows = [(each.standing.rank, each.account.name) for each in (*first.leaders, *second.leaders)]
    assert rows == [(1, "Player 2"), (2, "Player 1"), (3, "Player 0")]
    assert (first.own.rank, first.total, second.next_page_token) == (3, 3, "")
    assert (second.own.rank, second.own.rating, second.own.won) == (0, 1500, 1)
    assert not (await worst.leaderboard("three-card")).leaders
    with refused("MALFORMED_REQUEST", "INVALID_ARGUMENT"):
        await worst.leaderboard(page_token="not a token")


@pytest.mark.database
async def test_history_is_paged_and_others_see_only_public_matches(services, guests):
    player, opponent, stranger = await guests(services, 3)
    public = [(await resigned_match([player, opponent])).id for _ in range(3)]
    private = await player.play_computer()
    await private.resign()

    async def own_history():
        ids = [each.table.id async for each in player.history(page_size=3)]
        return len(ids) == 4 and ids

    assert await eventually(own_history) == [private.id, *reversed(public)]
    others = stranger.history(player.credentials.account.id, page_size=1)
    assert [each.table.id async for each in others] == public[::-1]
    assert (await stranger.get_record(public[0]))["table_id"] == public[0]


async def test_history_and_records_go_after_their_days_and_the_rating_stays(deploy, guests):
    services = await deploy(record_days=2 / 86_400, retry_window=0.1)
    clients = await guests(services, 2)
    table = await resigned_match(clients, rated=True)

    async def has_gone():
        return not [each async for each in clients[0].history()]

    await eventually(has_gone)
    with refused("TABLE_NOT_FOUND"):
        await clients[0].get_record(table.id)
    assert await played(clients[0]) == 1


async def test_the_coach_is_silent_during_a_rated_match(services, guests):
    clients = await guests(services, 2)
    table, _ = await seat_together(clients, rated=True)
    view, client = table.view, clients[0]
    with refused("RATED_MATCH", "FAILED_PRECONDITION"):
        await client.advise(view)
    with refused("RATED_MATCH"):
        await client.odds("three-card", hand="AS KS QH", trump="JC")
    with refused("RATED_MATCH"):
        await client.review({})
    assert (await client.odds("three-card")).total == 560

    await table.resign()
    assert (await client.review(await client.get_record(table.id))).complete
    assert await client.advise(view)
