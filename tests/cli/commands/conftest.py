"""Services for the commands that connect to some."""

import pytest

from tests.support.deployment import target


@pytest.fixture
async def own_services(deploy):
    return await deploy()


@pytest.fixture
def settings(own_services, tmp_path):
    where = {
        "server": own_services.matchmakers,
        "table_server": own_services.tables,
        "players_server": own_services.players,
    }
    return {name: target(processes) for name, processes in where.items()} | {"data": tmp_path}
