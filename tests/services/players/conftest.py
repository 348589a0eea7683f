import pytest
from sqlalchemy import create_engine

from bura_players.storage.database_url import with_driver
from tests.support.archives import archive_in_this_process, opened_database
from tests.support.databases import local_postgresql


@pytest.fixture(scope="session")
async def archive(databases):
    """For tests that read only what they stored. It confirms a match at once."""
    async with archive_in_this_process(await databases.new_database(), retry_window=1e-6) as client:
        yield client


@pytest.fixture
def start_archive(exits, databases):
    """On an empty database, or as another replica on the one given."""

    async def start(url=None, **settings):
        url = url or await databases.new_database()
        return await exits.enter_async_context(archive_in_this_process(url, **settings))

    return start


@pytest.fixture
async def database(exits, databases):
    """An empty one, with no service on it."""
    return await exits.enter_async_context(opened_database(await databases.new_database()))


@pytest.fixture
def sql(exits):
    """A connection of the test's own to a database."""

    def connect(url):
        engine = create_engine(with_driver(url), isolation_level="AUTOCOMMIT")
        exits.callback(engine.dispose)
        return exits.enter_context(engine.connect())

    return connect


@pytest.fixture(scope="session")
async def postgresql(tmp_path_factory):
    """For tests that need PostgreSQL itself, and leave it running."""
    async with local_postgresql(tmp_path_factory.mktemp("postgresql"), fsync="off") as server:
        yield server
