"""Brings the schema up to date: once, however many replicas start together."""

from functools import cache
from pathlib import Path

import structlog
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from bura_players.storage import identity
from bura_players.storage.dialects import begin, dialect_of
from bura_serving.errors import CannotStart

log = structlog.get_logger()

ARCHIVE_REVISIONS = ("0001", "0002", "0003", "0004")
"""Those of a database whose accounts are still in Redis."""
_SCRIPTS = Path(__file__).with_name("migrations")


@cache
def known_revisions() -> list[str]:
    """Newest first."""
    return [script.revision for script in ScriptDirectory(_SCRIPTS).walk_revisions()]


def unmigrated() -> CannotStart:
    return CannotStart(
        "The database is from an earlier release, or its migration has not finished. "
        "Stop the services, and run: bura admin migrate"
    )


def migrate(connection: Connection, takes_archive: bool = False) -> None:
    """An earlier release's archive is left as it is, unless its Redis is being migrated too."""
    with connection.begin():
        begin(connection, dialect_of(connection).begin_read)
        if (revision := _revision(connection)) == known_revisions()[0]:
            return
    if revision in ARCHIVE_REVISIONS and not takes_archive:
        raise unmigrated()
    begin(connection, dialect_of(connection).begin_migration)
    if (revision := _revision(connection)) != known_revisions()[0]:
        upgrade(connection, "head")
        if revision in ARCHIVE_REVISIONS:
            identity.change(connection, state=identity.State.MIGRATING)
        log.info("database migrated", revision=known_revisions()[0])
    connection.commit()


def upgrade(connection: Connection, revision: str) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_SCRIPTS).replace("%", "%%"))
    command.upgrade(config, revision)


def _revision(connection: Connection) -> str | None:
    """Refuses a later release's schema, whose new tables erasing and backups would miss."""
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision not in (None, *known_revisions()):
        raise CannotStart(
            "A later release has migrated the database. "
            "Run that release, or restore a backup into an empty database."
        )
    return revision
