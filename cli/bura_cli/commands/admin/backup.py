"""Backing up, restoring, and starting afresh."""

from pathlib import Path
from typing import Annotated

import typer

from bura_cli.commands.admin.migrate import check_old_backup, restore_old_backup
from bura_cli.commands.admin.tokens import SecretOption
from bura_cli.failure import Failure
from bura_cli.hosting.backups import restoring, saving
from bura_cli.hosting.backups.file import STANDARD_OUTPUT, is_from_earlier_release
from bura_cli.hosting.backups.players import PlayersLocation
from bura_cli.hosting.data_folder import data_folder, running_address, stored_secret
from bura_cli.hosting.pausing import stores_of_running
from bura_cli.options.choices import DataOption
from bura_cli.options.setting_flags import read_settings
from bura_cli.running import run
from bura_cli.session.sign_ins import own_name
from bura_serving.settings import SecretSettings

_FOR_OLD_BACKUPS = "Only for an earlier release's backup, with the services stopped."


def _refuse_only(given: str | None) -> None:
    if given:
        raise Failure(
            "--only is gone: a backup is the whole database, and Redis holds nothing that lasts."
        )


PlayersOption = Annotated[
    str | None,
    typer.Option(
        envvar="BURA_PLAYERS_ADDRESS",
        metavar="HOST:PORT",
        help="The players service. Default: that of the bura up that is running.",
    ),
]
PeerCaOption = Annotated[
    Path | None,
    typer.Option(
        envvar="BURA_PEER_CA",
        metavar="FILE",
        help="The authority to trust, if the players service serves TLS.",
        exists=True,
        dir_okay=False,
    ),
]
OnlyOption = Annotated[str | None, typer.Option(hidden=True)]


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
    players_address: PlayersOption = None,
    secret: SecretOption = None,
    peer_ca: PeerCaOption = None,
    data: DataOption = None,
    redis: Annotated[
        str | None, typer.Option("--redis", "--redis-url", envvar="BURA_REDIS_URL", hidden=True)
    ] = None,
    only: OnlyOption = None,
) -> None:
    """Copy the database, which has all that lasts, to a file, while it serves."""
    _refuse_only(only)
    run(saving.back_up(_locate(players_address, secret, peer_ca, data, redis), file, keep))


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="From bura admin backup.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Drop all of Bura's data that is there now.")
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Only verify the file. It needs no server.")
    ] = False,
    players_address: PlayersOption = None,
    secret: SecretOption = None,
    peer_ca: PeerCaOption = None,
    data: DataOption = None,
    redis: Annotated[
        str | None,
        typer.Option("--redis", "--redis-url", envvar="BURA_REDIS_URL", help=_FOR_OLD_BACKUPS),
    ] = None,
    database_url: Annotated[
        str | None, typer.Option(envvar="BURA_DATABASE_URL", help=_FOR_OLD_BACKUPS)
    ] = None,
    redis_wait_replicas: Annotated[
        str | None,
        typer.Option(envvar="BURA_REDIS_WAIT_REPLICAS", metavar="N", help=_FOR_OLD_BACKUPS),
    ] = None,
    only: OnlyOption = None,
) -> None:
    """Put a backup in the database's place, while play goes on. Nothing taken away comes back."""
    _refuse_only(only)
    if file == STANDARD_OUTPUT or file.is_fifo():
        raise Failure("A restore reads its backup twice, so save it in a file first.")
    if is_from_earlier_release(file):
        if check:
            check_old_backup(file)
        else:
            given = {
                "redis_url": redis,
                "redis_wait_replicas": redis_wait_replicas,
                "database_url": database_url,
            }
            run(restore_old_backup(file, data, given, replace, own_name()))
    elif check:
        restoring.check(file)
    else:
        where = _locate(players_address, secret, peer_ca, data, redis)
        run(restoring.restore(where, file, replace, own_name()))


def fresh_start(
    players_address: PlayersOption = None,
    secret: SecretOption = None,
    peer_ca: PeerCaOption = None,
    data: DataOption = None,
) -> None:
    """Give up the database that Redis has known, and go on with the empty or different one."""
    run(restoring.start_afresh(_locate(players_address, secret, peer_ca, data), own_name()))


def _locate(
    address: str | None,
    secret: str | None,
    ca: Path | None,
    data: Path | None,
    redis_url: str | None = None,
) -> PlayersLocation:
    if not address:
        address, ca = running_address(folder := data_folder(data)), None
        its_redis_url = (stores_of_running(folder) or {}).get("redis_url") if address else None
        if address and redis_url and redis_url != its_redis_url:
            raise Failure(
                f"The bura up in {folder} was not given this BURA_REDIS_URL (--redis), so it may "
                "be another deployment. Set BURA_PLAYERS_ADDRESS (--players-address) and "
                "BURA_SECRET, or name no Redis to reach that bura up."
            )
    if not address:
        raise Failure(
            "Set BURA_PLAYERS_ADDRESS (--players-address) and BURA_SECRET, "
            "or give the folder of a running bura up (--data)."
        )
    if not secret and (data_folder(data) / "secret").is_file():
        secret = stored_secret(data_folder(data))
    checked = read_settings(SecretSettings, {"secret": secret}).secret.get_secret_value()
    return PlayersLocation(address, checked, ca)
