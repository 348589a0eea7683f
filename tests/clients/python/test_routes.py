"""Which address each call goes to."""

import pytest

import bura_client
from bura_serving.auth.tokens import Role
from tests.support.accounts import token_for
from tests.support.deployment import target


async def test_a_call_at_the_wrong_service_names_the_option_to_give(services):
    async with services.connect(players_server=None) as client:
        results = client.another().as_operator(token_for(Role.OPERATOR)).archive.results()
        for call in (client.sign_in_as_guest(), client.download_data(), anext(results)):
            with pytest.raises(bura_client.BuraError, match=r"players_server \(--players-server"):
                await call
    async with services.connect(table_server=None) as client:
        await client.sign_in_as_guest()
        with pytest.raises(bura_client.BuraError, match="table_server"):
            await client.get_record("0" * 24)


async def test_the_players_service_needs_no_other_address(services):
    where = {"players_server": target(services.players)}
    async with bura_client.connect(target(services.tables), **where) as client:
        account = await client.sign_in_as_guest()
        assert (await client.profile()).account == account
        assert (await client.download_data())["account"]["id"] == account.id


async def test_the_archives_option_names_its_replacement():
    with pytest.raises(TypeError, match="players_server"):
        async with bura_client.connect(archive_server="127.0.0.1:1"):
            pass
