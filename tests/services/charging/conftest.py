"""`bura up` in the tests' own process, so that a test can put a caller in debt."""

import pytest

import bura_client
from bura_cli.hosting.stack import stack
from bura_serving.runtime import budgets


@pytest.fixture(scope="package")
async def up(tmp_path_factory):
    given = {"port": "0", "http_port": "0"}
    async with stack(tmp_path_factory.mktemp("up"), given, False, with_gateway=True) as running:
        yield running


@pytest.fixture
def guest(up, exits):
    async def sign_in():
        client = await exits.enter_async_context(bura_client.connect(up.server.address))
        await client.sign_in_as_guest()
        return client

    return sign_in


@pytest.fixture
def impatient(monkeypatch):
    """A call that would wait for its budget is refused at once."""
    monkeypatch.setattr(budgets, "PATIENCE_SECONDS", 0)
