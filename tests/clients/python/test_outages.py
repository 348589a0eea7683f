"""The client while the players service is away."""

import asyncio

import pytest

from tests.clients.expiry import until_expired
from tests.support.playing import play_out, refused
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended


async def test_a_seat_outlives_its_token_and_the_client_refreshes_afterwards(deploy, guests, exits):
    deployment = await deploy(token_seconds=3)
    first, second = await guests(deployment, 2)
    invitation = await first.invite(target=1)
    tables = [await (await second.join_invitation(invitation.code)).table()]
    tables.append(await invitation.table())
    deployment.players[0].kill()
    await until_expired(second.credentials.access_token)
    saved = second.credentials

    await tables[0].close()
    restarted = await exits.enter_async_context(deployment.connect())
    assert await restarted.sign_in_with_credentials(saved) == saved.account
    with refused("UNREACHABLE"):
        await restarted.live_tables()
    tables[0] = await restarted.join(tables[0].id)
    tables[1].reconnect()
    await asyncio.gather(*map(play_out, tables))
    assert all(table.view.HasField("match_result") for table in tables)
    assert restarted.credentials == saved

    await deployment.players[0].start()
    await eventually(lambda: restarted.credentials.access_token != saved.access_token)
    await restarted.sign_out()
    with refused("REFRESH_TOKEN_INVALID"):
        await second.sign_in_with_credentials(saved)
