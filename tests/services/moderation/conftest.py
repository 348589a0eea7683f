import time
from base64 import b32decode
from urllib.parse import parse_qs, urlsplit

import pytest
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP

from tests.support.accounts import PASSWORD, unique_name


@pytest.fixture
async def admin(services, operator):
    return await operator(services)


@pytest.fixture
def people(services, guests):
    async def register(count, deployment=services):
        clients = await guests(deployment, count)
        for client in clients:
            await client.register(unique_name(), PASSWORD)
            client.id, client.name = client.credentials.account.id, client.credentials.account.name
        return clients

    return register


@pytest.fixture
def grant(admin):
    """Returns what the new member's authenticator shows, some seconds from now."""

    async def give(client, role):
        uri = (await admin.set_role(client.id, role)).authenticator_uri
        [key] = parse_qs(urlsplit(uri).query)["secret"]
        return lambda later=0: (
            TOTP(b32decode(key), 6, SHA1(), 30).generate(time.time() + later).decode()
        )

    return give
