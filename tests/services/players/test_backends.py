"""A host's own server, signing in its users."""

import asyncio
import secrets

import pytest

from bura.v1.account_pb2 import ACCOUNT_KIND_REGISTERED
from bura_serving.auth.tokens import Identity, Role, Tokens
from tests.support.accounts import PASSWORD, token_for, unique_name
from tests.support.deployment import SECRET
from tests.support.playing import refused
from tests.support.processes import bura


def backend(name):
    return Tokens(SECRET).issue(Identity(Role.BACKEND, name), 600)


@pytest.fixture
async def server(services, exits):
    return await exits.enter_async_context(services.connect())


@pytest.fixture
def user():
    return secrets.token_hex(8)


@pytest.mark.database
async def test_a_user_has_one_account_under_every_credential_of_that_backend(server, user):
    name = unique_name()
    made = bura("admin", "token", "--role", "backend", "--name", "shop", secret=SECRET).stdout
    asked = [server.credentials_for_user(made, user, name) for _ in range(8)]
    first, *others = await asyncio.gather(*asked)
    assert (first.account.name, first.account.kind) == (name, ACCOUNT_KIND_REGISTERED)
    others.append(await server.credentials_for_user(backend("shop"), user, "Renamed"))
    assert [each.account for each in others] == [first.account] * 8
    assert await server.sign_in_with_token(first.refresh_token) == first.account
    assert await server.play_computer(level="easy")
    assert "--name" in bura("admin", "token", "--role", "backend", secret=SECRET).stderr


async def test_it_reaches_only_the_accounts_that_it_made(server, user):
    own = await server.register(unique_name(), PASSWORD)
    shops = (await server.credentials_for_user(backend("shop"), user)).account
    reached = [
        (await server.credentials_for_user(backend("club"), user_id, own.name)).account
        for user_id in (user, own.id, own.name, shops.id)
    ]
    assert len({each.id for each in (own, shops, *reached)}) == 6
    assert all(each.name.startswith(f"{own.name} ") for each in reached)
    with refused("WRONG_KIND_OF_TOKEN"):
        await server.live_tables()
    with refused("WRONG_KIND_OF_TOKEN"):
        await server.as_operator(backend("club")).reset_password(own.name)
    await server.sign_in_as_guest()
    for token in (server.credentials.access_token, token_for(Role.OPERATOR)):
        with refused("WRONG_KIND_OF_TOKEN"):
            await server.credentials_for_user(token, user)
    with refused("TOKEN_MISSING"):
        await server.credentials_for_user("", user)


async def test_bad_ids_and_names_are_refused_and_a_reserved_name_gets_digits(server, user):
    for user_id in ("", "x" * 257):
        with refused("MALFORMED_REQUEST"):
            await server.credentials_for_user(backend("shop"), user_id)
    with refused("INVALID_NAME"):
        await server.credentials_for_user(backend("shop"), user, "<b>")
    credentials = await server.credentials_for_user(backend("shop"), user, "Computer")
    assert credentials.account.name.removeprefix("Computer ").isdigit()


async def test_no_password_opens_it_until_an_operator_gives_one(services, server, operator, user):
    credentials = await server.credentials_for_user(backend("shop"), user, unique_name())
    account = await server.sign_in_with_token(credentials.refresh_token)
    with refused("WRONG_PASSWORD"):
        await server.sign_in(account.name, PASSWORD)
    with refused("WRONG_RECOVERY_CODE"):
        await server.recover_account(account.name, "", PASSWORD)
    with refused("WRONG_KIND_OF_ACCOUNT"):
        await server.change_password("", PASSWORD)
    reset = await (await operator(services)).reset_password(account.id)
    assert await server.sign_in(account.name, reset.password) == account
    assert (credentials.passwordless, server.credentials.passwordless) == (True, False)
