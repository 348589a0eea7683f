"""Backing up and restoring."""

from pathlib import Path
from typing import Annotated

import typer

from bura_cli.failure import Failure
from bura_cli.hosting import backups
from bura_cli.hosting.data_folder import (
    data_folder,
    private_redis_url,
    running_address,
)
from bura_cli.options.choices import DataOption
from bura_cli.options.setting_flags import read_settings
from bura_cli.running import run
from bura_serving.redis.settings import RedisSettings

RedisOption = Annotated[
    str | None,
    typer.Option(
        "--redis",
        "--redis-url",
        envvar="BURA_REDIS_URL",
        help="Default: that of the bura up that is running.",
    ),
]


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Where to write it, gzipped.")],
    redis: RedisOption = None,
    data: DataOption = None,
) -> None:
    """Copy all that Bura keeps in Redis to a file, while it serves."""
    run(backups.back_up(_redis_settings(redis, data), file))


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="From bura admin backup.")],
    redis: RedisOption = None,
    data: DataOption = None,
) -> None:
    """Put a backup into a Redis that holds nothing of Bura's, of any layout."""
    run(backups.restore(_redis_settings(redis, data), file))


def _redis_settings(url: str | None, data: Path | None) -> RedisSettings:
    if not url and running_address(data_folder(data)):
        url = private_redis_url(data_folder(data))
    if not url:
        raise Failure("Set BURA_REDIS_URL (--redis), or start bura up.")
    return read_settings(RedisSettings, {"redis_url": url})
