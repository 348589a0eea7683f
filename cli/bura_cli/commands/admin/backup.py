"""Backing up and restoring."""

from pathlib import Path
from typing import Annotated

import typer

from bura_cli.commands.admin.tokens import SecretOption
from bura_cli.failure import Failure
from bura_cli.hosting.backups import restoring, saving
from bura_cli.hosting.backups.archive import ArchiveLocation
from bura_cli.hosting.backups.stores import Store
from bura_cli.hosting.data_folder import (
    data_folder,
    private_redis_url,
    running_address,
    stored_secret,
)
from bura_cli.options.choices import DataOption
from bura_cli.options.setting_flags import read_settings
from bura_cli.running import run
from bura_cli.session.sign_ins import own_name
from bura_serving.redis.settings import RedisSettings
from bura_serving.settings import SecretSettings

RedisOption = Annotated[
    str | None,
    typer.Option(
        "--redis",
        "--redis-url",
        envvar="BURA_REDIS_URL",
        help="Default: that of the bura up that is running.",
    ),
]
ArchiveOption = Annotated[
    str | None,
    typer.Option(
        envvar="BURA_ARCHIVE_ADDRESS",
        metavar="HOST:PORT",
        help="The archive service. Default, with no --redis: that of the bura up that is running.",
    ),
]
PeerCaOption = Annotated[
    Path | None,
    typer.Option(
        envvar="BURA_PEER_CA",
        metavar="FILE",
        help="The authority to trust, if the archive serves TLS.",
        exists=True,
        dir_okay=False,
    ),
]
OnlyOption = Annotated[
    Store | None, typer.Option(case_sensitive=False, help="Leave the other store alone.")
]
WaitOption = Annotated[
    int | None,
    typer.Option(
        envvar="BURA_REDIS_WAIT_REPLICAS",
        min=0,
        metavar="N",
        help="Redis replicas that must hold each write. Default: 1, if Redis has one online.",
    ),
]


def backup(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="Where to write it, gzipped: a file, a folder, or - for the output.",
        ),
    ],
    keep: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="In a folder, then delete all but the last N of the same data."
        ),
    ] = None,
    redis: RedisOption = None,
    archive_address: ArchiveOption = None,
    secret: SecretOption = None,
    peer_ca: PeerCaOption = None,
    only: OnlyOption = None,
    data: DataOption = None,
) -> None:
    """Copy all that Bura keeps, in Redis and in the archive, to a file, while it serves."""
    settings = _redis_settings(redis, data, only)
    location = _archive_location(archive_address, secret, peer_ca, redis, data, only)
    run(saving.back_up(settings, file, location, only, keep, own_name()))


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="From bura admin backup.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Drop all of Bura's data that is there now.")
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Only verify the file. It needs no server.")
    ] = False,
    redis: RedisOption = None,
    redis_wait_replicas: WaitOption = None,
    archive_address: ArchiveOption = None,
    secret: SecretOption = None,
    peer_ca: PeerCaOption = None,
    only: OnlyOption = None,
    data: DataOption = None,
) -> None:
    """Verify a backup, and put it into a Redis of any layout and an archive. Services may run."""
    if check:
        restoring.check(file)
        return
    settings = _redis_settings(redis, data, only, redis_wait_replicas)
    location = _archive_location(archive_address, secret, peer_ca, redis, data, only)
    run(restoring.restore(settings, file, location, only, replace, own_name()))


def _redis_settings(
    url: str | None, data: Path | None, only: Store | None, wait_replicas: int | None = None
) -> RedisSettings | None:
    if only is Store.ARCHIVE:
        return None
    if not url and running_address(folder := data_folder(data)):
        url = private_redis_url(folder)
    if not url:
        raise Failure("Set BURA_REDIS_URL (--redis), or start bura up.")
    return read_settings(RedisSettings, {"redis_url": url, "redis_wait_replicas": wait_replicas})


def _archive_location(
    address: str | None,
    secret: str | None,
    ca: Path | None,
    redis_url: str | None,
    data: Path | None,
    only: Store | None,
) -> ArchiveLocation | None:
    """If a Redis is named, the `bura up` that runs here is passed over: it may use another."""
    if only is Store.REDIS:
        return None
    own = None if address or redis_url else running_address(data_folder(data))
    if not (address := address or own):
        if only:
            raise Failure("Set BURA_ARCHIVE_ADDRESS (--archive-address), or start bura up.")
        return None
    if not secret and (data_folder(data) / "secret").is_file():
        secret = stored_secret(data_folder(data))
    if own and not secret and not only:
        return None
    checked = read_settings(SecretSettings, {"secret": secret}).secret.get_secret_value()
    return ArchiveLocation(address, checked, None if own else ca, bool(own) and not only)
