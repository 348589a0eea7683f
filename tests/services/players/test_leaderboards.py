"""Ranks and pages agree with a recount, whatever has happened to the accounts."""

import random

import grpc
import pytest

from bura.v1 import account_pb2, admin_pb2
from bura.v1 import standings_pb2 as api
from bura_serving.calls.pages import token_after
from tests.support.accounts import PASSWORD, unique_name
from tests.support.archives import finished
from tests.support.playing import bearer

pytestmark = [pytest.mark.database, pytest.mark.extended]


async def test_every_board_agrees_with_a_recount(start_archive):
    archive, chance = await start_archive(), random.Random(1)
    players = [await archive.new_guest() for _ in range(24)]
    ids = [each.account.id for each in players]
    regulars, newcomers, (viewer, *_) = ids[:12], ids[12:], players
    for _ in range(110):
        await archive.store(finished(*chance.sample(regulars, 2), rated=True))
    for pair in zip(newcomers[::2], newcomers[1::2], strict=True):  # Six share each of two scores.
        await archive.store(finished(*pair, rated=True))
    for each in players[1:4]:
        request = account_pb2.RegisterRequest(name=unique_name(), password=PASSWORD, bot=True)
        await archive.accounts.Register(request, metadata=bearer(each.access_token))
    for account_id, is_banned in ((ids[4], True), (ids[5], True), (ids[5], False), (ids[13], True)):
        await archive.SetBan(admin_pb2.SetBanRequest(account=account_id, banned=is_banned))
    await archive.erase(ids[6])
    await archive.store(finished(ids[4], ids[6], rated=True), finished(ids[6], ids[7], rated=True))

    token, profiles = bearer(viewer.access_token), {}
    for account_id in set(ids) - {ids[4], ids[6], ids[13]}:
        request = api.GetProfileRequest(account_id=account_id)
        profiles[account_id] = await archive.standings.GetProfile(request, metadata=token)
    settled = {each for each, found in profiles.items() if not found.standings[0].provisional}
    boards = {
        api.BOARD_UNSPECIFIED: set(profiles),
        api.BOARD_PEOPLE: settled - set(ids[1:4]),
        api.BOARD_BOTS: settled & set(ids[1:4]),
    }
    for board, members in boards.items():
        scores = {each: profiles[each].standings[0].rank_score for each in members}
        ranks = {
            each: 1 + sum(s > score for s in scores.values()) for each, score in scores.items()
        }
        request, listed = api.GetLeaderboardRequest(variant=1, board=board, page_size=4), []
        while not listed or request.page_token:
            page = await archive.standings.GetLeaderboard(request, metadata=token)
            assert (page.total, page.own.rank) == (len(members), ranks.get(ids[0], 0))
            assert page.leaders
            listed += [(each.standing.rank, each.account.id) for each in page.leaders]
            request.page_token = page.next_page_token
        assert [rank for rank, _ in listed] == sorted(ranks.values())
        assert {account_id: rank for rank, account_id in listed} == ranks
        if not board:
            assert {each: found.standings[0].rank for each, found in profiles.items()} == ranks


@pytest.mark.parametrize("cursor", [b"\0\0\0\x14", b"\0\0\0\x14\xff", b"\0\0\0\x14a\0"])
async def test_a_page_token_that_we_did_not_give_is_refused(archive, cursor):
    request = api.GetLeaderboardRequest(variant=1, page_token=token_after(cursor))
    token = bearer((await archive.new_guest()).access_token)
    with pytest.raises(grpc.RpcError, match="INVALID_ARGUMENT"):
        await archive.standings.GetLeaderboard(request, metadata=token)
