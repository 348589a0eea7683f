"""Asking for house rules beside the last release's matchmaker, which ignores them."""

import asyncio

import grpc
import pytest

import bura_client
from bura.v1 import game_pb2, invitation_pb2, invitation_pb2_grpc, matchmaker_pb2_grpc
from bura_client import BuraError
from tests.support.deployment import deployed, target
from tests.support.playing import refused, view_where
from tests.support.redis_servers import local_redis
from tests.support.source_trees import last_release
from tests.support.waiting import eventually

HOUSE = {"molodka": True}


@pytest.fixture(scope="module")
async def rollout(tmp_path_factory):
    """Its first matchmaker is the last release's, and its second is this one's."""
    folder = tmp_path_factory.mktemp("rollout")
    async with (
        local_redis("single", folder) as redis,
        deployed(folder, redis, matchmakers=2, coaches=0) as deployment,
    ):
        old = deployment.matchmakers[0]
        await old.stop()
        old.command[:1] = last_release().bura
        await old.start()
        yield deployment


@pytest.fixture
def guest(rollout, exits):
    async def sign_in(*matchmakers):
        connecting = bura_client.connect(target(matchmakers), table_server=target(rollout.tables))
        client = await exits.enter_async_context(connecting)
        await client.sign_in_as_guest("Player")
        return client

    return sign_in


@pytest.fixture
async def unlucky(rollout, guest, exits):
    """Its probes all reach the new matchmaker and its requests the old, as a proxy may have it."""
    old, new = rollout.matchmakers
    client = await guest(new)
    channel = await exits.enter_async_context(grpc.aio.insecure_channel(old.address))
    client._matchmaker = matchmaker_pb2_grpc.MatchmakerServiceStub(channel)
    client._invitations = invitation_pb2_grpc.InvitationServiceStub(channel)
    return client


async def waiting_for_a_standard_match(client):
    is_waiting = asyncio.Event()
    search = asyncio.create_task(client.find_match(on_waiting=lambda _: is_waiting.set()))
    await is_waiting.wait()
    return search


async def reaches_the_old_one(client):
    try:
        await client.house_rules()
    except BuraError as error:
        return error.reason == "NO_HOUSE_RULES"
    return False


async def has_no_table(client):
    return not await client.live_tables()


@pytest.mark.parametrize("count", [1, 2], ids=["alone", "beside a new one"])
async def test_nothing_is_asked_while_an_old_matchmaker_serves(rollout, guest, count):
    client, other = await guest(*rollout.matchmakers[:count]), await guest(rollout.matchmakers[0])
    await eventually(lambda: reaches_the_old_one(client))
    search = await waiting_for_a_standard_match(other)
    for ask in (client.play_computer, client.invite, client.find_match):
        for _ in range(count):  # The replicas take turns, so each comes first once.
            with refused("NO_HOUSE_RULES"):
                await asyncio.wait_for(ask(house=HOUSE), 10)
    assert (await client.activity()).players_waiting == 1
    assert await has_no_table(client)
    assert await has_no_table(other)
    assert (await client.find_match()).id == (await search).id


async def test_a_standard_table_that_comes_back_is_aborted(unlucky):
    with refused("NO_HOUSE_RULES"):
        await unlucky.play_computer(house=HOUSE)
    await eventually(lambda: has_no_table(unlucky), 20)


async def test_a_standard_pairing_is_aborted_before_the_deal(rollout, guest, unlucky):
    search = await waiting_for_a_standard_match(await guest(rollout.matchmakers[0]))
    with refused("NO_HOUSE_RULES"):
        await unlucky.find_match(house=HOUSE)
    view = await view_where(await search, lambda view: view.HasField("match_result"))
    assert (view.match_result.end, view.hand_number) == (game_pb2.MATCH_END_ABORTED, 0)


async def test_a_standard_invitation_that_comes_back_is_called_off(unlucky):
    codes, create = [], unlucky._invitations.CreateInvitation

    async def create_and_note_the_code(*arguments, **options):
        response = await create(*arguments, **options)
        codes.append(response.invitation.code)
        return response

    unlucky._invitations.CreateInvitation = create_and_note_the_code
    with refused("NO_HOUSE_RULES"):
        await unlucky.invite(house=HOUSE)
    invitation = await unlucky.get_invitation(*codes)
    assert invitation.info.state == invitation_pb2.INVITATION_STATE_CALLED_OFF


async def test_a_house_match_never_gets_a_standard_rematch(rollout, guest, exits):
    old, new = rollout.matchmakers
    client = await guest(new)
    table = await client.play_computer(house=HOUSE)
    await table.resign()
    again = await exits.enter_async_context(
        bura_client.connect(old.address, table_server=target(rollout.tables))
    )
    again._link.adopt(client.credentials)
    with refused("NO_HOUSE_RULES"):
        await again.rematch(table.id)
    assert bura_client.house_of((await client.rematch(table.id)).info.options.rules) == HOUSE
