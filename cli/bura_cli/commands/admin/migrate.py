"""Taking an earlier release's data, or its backup, to this release's format."""

import logging
import os
from pathlib import Path
from typing import Annotated

import typer

from bura_cli.hosting.backups.restoring import report
from bura_cli.options.choices import DataOption
from bura_cli.options.setting_flags import with_settings
from bura_cli.running import run
from bura_serving.logs import configure_logging
from bura_serving.redis.settings import RedisSettings


@with_settings(RedisSettings, redis_url="the one that bura up keeps in its data folder")
def migrate(
    check: Annotated[
        bool, typer.Option("--check", help="Say what it would do, and change nothing.")
    ] = False,
    backup: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="First save the unmigrated data, for the earlier release to restore: "
            "in a new file, or in a folder.",
        ),
    ] = None,
    accept_loss: Annotated[
        bool,
        typer.Option("--accept-loss", help="Go on although the archive, or Redis's data, is lost."),
    ] = False,
    database_url: Annotated[
        str | None,
        typer.Option(
            envvar="BURA_DATABASE_URL",
            help="The archive's database, or an empty one if there was no archive.",
        ),
    ] = None,
    record_days: Annotated[
        str | None,
        typer.Option(
            envvar="BURA_RECORD_DAYS",
            metavar="NUMBER",
            help="Days for which the earlier release kept a match, with no archive. Default: 90.",
        ),
    ] = None,
    data: DataOption = None,
    **given: str | None,
) -> None:
    """Convert an earlier release's data, with the services stopped. It can be run again."""
    from bura_cli.hosting.upgrading import run_migration  # Slow to import.

    configure_logging(logging.WARNING)
    given |= {"database_url": database_url, "record_days": record_days}
    run(run_migration(data, given, check, backup, accept_loss))


def check_old_backup(path: Path) -> None:
    from bura_cli.migration.backups.restoring import check

    check(path)


async def restore_old_backup(
    path: Path, data: Path | None, given: dict[str, str | None], replace: bool, operator: str
) -> None:
    from bura_cli.hosting.upgrading import stopped_stores
    from bura_cli.migration.backups import file, restoring

    configure_logging(logging.WARNING)
    given = given | {"record_days": os.environ.get("BURA_RECORD_DAYS")}
    with file.reading(path) as backup:
        contents = restoring.verified(backup)  # Before anything is stopped for it.
        async with stopped_stores(data, given) as stores:
            outcome = await restoring.restore(backup, contents, stores, replace, operator)
    if outcome:
        report(outcome)
    if outcome and not contents.has_archive:
        print(
            "Except this: with no archive, the earlier release kept no trace of a deleted account. "
            "So those deleted between this backup and the upgrade are back."
        )
