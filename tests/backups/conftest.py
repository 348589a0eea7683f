import itertools

import pytest

import bura_client
from bura_serving.auth.tokens import Role
from tests.backups.operating import Host
from tests.services.players.conftest import postgresql, sql, start_archive  # noqa: F401
from tests.support.accounts import token_for


@pytest.fixture
def file(tmp_path):
    return tmp_path / "bura.gz"


@pytest.fixture
def new_host(exits, start_archive, tmp_path):  # noqa: F811
    """Starts a players service in this process, on an empty database unless one is given."""
    files = (tmp_path / f"{number}.gz" for number in itertools.count())

    async def start(url=None, **settings):
        service = await start_archive(url, **settings)

        def connect():
            return exits.enter_async_context(bura_client.connect(service.address))

        operator = (await connect()).as_operator(token_for(Role.OPERATOR))
        return Host(service, connect, operator, files)

    return start
