"""Links from a host's own server, which sign a user in once."""

import asyncio
import re
import secrets

import pytest

from bura.v1 import account_pb2 as api
from bura_players import retention
from bura_players.accounts import rows, sign_in_links
from bura_players.times import now_ms
from bura_serving.auth.tokens import Identity, Role, Tokens
from bura_serving.refusals import Refused
from tests.support.accounts import token_for, unique_name
from tests.support.deployment import SECRET
from tests.support.playing import refused

SHOP = Tokens(SECRET).issue(Identity(Role.BACKEND, "shop"), 86_400)
TABLE = "https://bura.test/play/"


@pytest.fixture
async def client(services, exits):
    return await exits.enter_async_context(services.connect())


@pytest.fixture
def user():
    return secrets.token_hex(8)


async def open_link(client, link):
    await client.sign_in_with_link(link.partition("#/enter/")[2].partition("/")[0])
    return client.credentials


@pytest.mark.database
async def test_a_link_signs_in_the_backends_user_for_one_of_many_callers(client, user):
    link = await client.sign_in_link(SHOP, TABLE, user, name := unique_name(), "join/ABC")
    assert re.fullmatch(rf"{TABLE}#/enter/[\w-]{{32}}/join%2FABC", link)
    tries = [open_link(client, link) for _ in range(6)]
    answers = await asyncio.gather(*tries, return_exceptions=True)
    (credentials,) = [each for each in answers if isinstance(each, api.Credentials)]
    assert [each.reason for each in answers if each is not credentials] == [
        "SIGN_IN_LINK_INVALID"
    ] * 5
    account = (await client.credentials_for_user(SHOP, user)).account
    assert (await client.sign_in_with_token(credentials.refresh_token)) == account
    assert account.name == name


async def test_only_a_backend_makes_one_and_only_for_a_page_of_the_table(client, user):
    await client.sign_in_as_guest()
    for token in (client.credentials.access_token, token_for(Role.OPERATOR)):
        with refused("WRONG_KIND_OF_TOKEN"):
            await client.sign_in_link(token, TABLE, user)
    for page in ("https://example.com", "#/how", "../console", "how\n", "x" * 201):
        with refused("MALFORMED_REQUEST"):
            await client.sign_in_link(SHOP, TABLE, user, page=page)
    with refused("MALFORMED_REQUEST"):
        await client.sign_in_link(SHOP, TABLE, "")


@pytest.mark.database
async def test_only_the_last_eight_work(client, user):
    oldest, *others = [await client.sign_in_link(SHOP, TABLE, user) for _ in range(9)]
    with refused("SIGN_IN_LINK_INVALID"):
        await open_link(client, oldest)
    assert len({(await open_link(client, each)).refresh_token for each in others}) == 8


@pytest.mark.parametrize("ending", ["sign_out", "delete_account", "ban"])
async def test_what_ends_a_sign_in_voids_a_link(services, operator, client, user, ending):
    link = await client.sign_in_link(SHOP, TABLE, user)
    account = await client.sign_in_with_credentials(await client.credentials_for_user(SHOP, user))
    if ending == "ban":
        await (await operator(services)).set_ban(account.id)
        with refused("ACCOUNT_BANNED"):
            await client.sign_in_link(SHOP, TABLE, user)
    else:
        await getattr(client, ending)()
    with refused("SIGN_IN_LINK_INVALID"):
        await open_link(client, link)


async def stored_link(archive):
    account = await archive.database.read(rows.get, (await archive.new_guest()).account.id)
    return await archive.database.write(sign_in_links.add, account, "", now := now_ms()), now


@pytest.mark.database
async def test_it_lasts_two_minutes_and_is_then_swept(start_archive):
    database = (archive := await start_archive()).database
    (account, code, _), made = await stored_link(archive)
    await retention.sweep(database, None, made + 119_999)
    assert await database.read(sign_in_links.account_of, code, made + 119_999) == account
    with pytest.raises(Refused, match="expired"):
        await database.write(sign_in_links.use_up, code, made + 120_000)
    await retention.sweep(database, None, made + 120_001)
    assert not await database.read(sign_in_links.expiries_of, account.id)


@pytest.mark.database
async def test_a_restore_does_not_revive_a_used_link(start_archive):
    archive, empty = await start_archive(), await start_archive()
    (account, code, _), made = await stored_link(archive)
    dump = await archive.dump()
    assert await archive.database.write(sign_in_links.use_up, code, made) == account
    for restored in (archive, empty):
        await restored.load(dump, replace=True)
        assert await restored.database.read_any_store(rows.get, account.id)
        with pytest.raises(Refused, match="has been used"):
            await restored.database.read_any_store(sign_in_links.account_of, code, made)
