"""The version of the host's terms that a player has accepted."""

import pytest

from tests.support.accounts import PASSWORD, unique_name
from tests.support.playing import refused


@pytest.fixture
async def guest(services, exits):
    client = await exits.enter_async_context(services.connect())
    await client.sign_in_as_guest()
    return client


async def downloaded(client):
    return (await client.download_data())["account"]["accepted_terms"]


@pytest.mark.database
async def test_the_last_version_follows_the_account_and_a_retry_keeps_its_time(services, guest):
    assert (guest.credentials.accepted_terms, await downloaded(guest)) == ("", None)
    await guest.accept_terms("2027-01")
    first = await downloaded(guest)
    await guest.accept_terms("2027-01")
    assert await downloaded(guest) == first
    await guest.register(name := unique_name(), PASSWORD)
    assert guest.credentials.accepted_terms == first["version"] == "2027-01"

    await guest.accept_terms("2027-02")
    assert (await downloaded(guest))["accepted_at"] != first["accepted_at"]
    async with services.connect() as elsewhere:
        await elsewhere.sign_in(name, PASSWORD)
        assert elsewhere.credentials.accepted_terms == "2027-02"


async def test_a_bad_version_is_refused(guest):
    for version in ("", "v" * 65, "one\ntwo", "\0"):
        with refused("MALFORMED_REQUEST"):
            await guest.accept_terms(version)
