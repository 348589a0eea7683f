"""Brings the schema up to date: once, however many replicas start together."""

from functools import cache
from pathlib import Path

import structlog
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from bura_archive.storage.dialects import begin, dialect_of
from bura_serving.errors import CannotStart

log = structlog.get_logger()

_SCRIPTS = Path(__file__).with_name("migrations")


@cache
def known_revisions() -> list[str]:
    """Newest first."""
    return [script.revision for script in ScriptDirectory(_SCRIPTS).walk_revisions()]


def migrate(connection: Connection) -> None:
    with connection.begin():
        begin(connection, dialect_of(connection).begin_read)
        if not _is_behind(connection):
            return
    begin(connection, dialect_of(connection).begin_migration)
    if _is_behind(connection):
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(_SCRIPTS).replace("%", "%%"))
        command.upgrade(config, "head")
        log.info("database migrated", revision=known_revisions()[0])
    connection.commit()


def _is_behind(connection: Connection) -> bool:
    """Refuses a later release's schema, whose new tables erasing and backups would miss."""
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision not in (None, *known_revisions()):
        raise CannotStart(
            "A later release has migrated the database. "
            "Run that release, or restore a backup into an empty database."
        )
    return revision != known_revisions()[0]
