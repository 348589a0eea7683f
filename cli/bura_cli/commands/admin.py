"""bura admin"""

import inspect
import json
from collections.abc import Awaitable, Callable
from enum import Enum
from pathlib import Path
from typing import Annotated, Any

import typer

from bura.v1 import admin_pb2, table_pb2
from bura_cli.failure import Failure
from bura_cli.files.message_output import print_message
from bura_cli.hosting import backups
from bura_cli.hosting.data_folder import (
    data_folder,
    private_redis_url,
    running_address,
    stored_secret,
)
from bura_cli.options.choices import DataOption, JsonOption
from bura_cli.options.setting_flags import read_settings
from bura_cli.running import run
from bura_cli.session.connecting import (
    CaOption,
    Endpoints,
    ServerOption,
    TableServerOption,
    TlsOption,
    connect_to,
)
from bura_cli.session.sign_ins import own_name
from bura_client import Admin
from bura_serving.auth.tokens import Identity, Role, Tokens
from bura_serving.redis.settings import RedisSettings
from bura_serving.settings import SecretSettings
from bura_terminal.narration import Narrator, listing_text

command = typer.Typer(no_args_is_help=True)

Account = Annotated[str, typer.Argument(metavar="ACCOUNT", help="Its id, or its name.")]
TableId = Annotated[str, typer.Argument(metavar="TABLE")]
SecretOption = Annotated[
    str | None,
    typer.Option(
        envvar="BURA_SECRET", help="The service's secret. Default: the one in the data folder."
    ),
]
TokenOption = Annotated[
    str | None,
    typer.Option(
        envvar="BURA_TOKEN", help="From bura admin token. Default: one made from the secret."
    ),
]
RedisOption = Annotated[
    str | None,
    typer.Option(
        "--redis",
        "--redis-url",
        envvar="BURA_REDIS_URL",
        help="Default: that of the bura up that is running.",
    ),
]
Operation = Callable[..., Awaitable[None]]

_TIMEOUT_SECONDS = 15


class TokenRole(Enum):
    OPERATOR = Role.OPERATOR.value
    LOAD_TESTER = Role.LOAD_TESTER.value


class Switch(Enum):
    ON = "on"
    OFF = "off"


@command.command()
def token(
    role: Annotated[
        TokenRole,
        typer.Option(case_sensitive=False, help="A load tester can only pass the sign-up limit."),
    ] = TokenRole.OPERATOR,
    hours: Annotated[float, typer.Option(min=0.01, max=8760, help="How long it lasts.")] = 12,
    secret: SecretOption = None,
    data: DataOption = None,
) -> None:
    """Make an operator's credential from the secret. It needs no server."""
    print(_token(Role(role.value), hours, secret, data))


def _token(role: Role, hours: float, secret: str | None, data: Path | None) -> str:
    if not secret and (data_folder(data) / "secret").is_file():
        secret = stored_secret(data_folder(data))
    if not secret:
        raise Failure(
            "Set BURA_SECRET to the service's secret, or give its data folder with --data."
        )
    checked = read_settings(SecretSettings, {"secret": secret}).secret.get_secret_value()
    return Tokens(checked).issue(Identity(role, own_name()), hours * 3600)


def _operation(operate: Operation) -> Operation:
    """Makes a command of a coroutine that takes an `Admin` first, adding the flags to reach one."""

    def connect_and_operate(
        *,
        server: ServerOption = None,
        tls: TlsOption = False,
        ca: CaOption = None,
        table_server: TableServerOption = None,
        token: TokenOption = None,
        secret: SecretOption = None,
        data: DataOption = None,
        **own: Any,
    ) -> None:
        async def work() -> None:
            where = Endpoints(server, tls, ca, table_server)
            async with connect_to(where, data_folder(data), patience=_TIMEOUT_SECONDS) as (
                client,
                _,
            ):
                await operate(client.as_operator(credential), **own)

        credential = token or _token(Role.OPERATOR, 1, secret, data)
        run(work())

    own_parameters = list(inspect.signature(operate).parameters.values())[1:]
    parameters = [
        *own_parameters,
        *list(inspect.signature(connect_and_operate).parameters.values())[:-1],
    ]
    connect_and_operate.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    connect_and_operate.__annotations__ = {each.name: each.annotation for each in parameters}
    command.command(operate.__name__.replace("_", "-"), help=operate.__doc__)(connect_and_operate)
    return operate


@_operation
async def tables(admin: Admin, as_json: JsonOption = False) -> None:
    """List the live tables, private ones included."""
    count = 0
    async for listed in admin.tables():
        print_message(listed, as_json, listing_text(listed.table))
        count += 1
    if not as_json:
        print(f"Live tables: {count}.")


@_operation
async def inspect_table(admin: Admin, table: TableId, as_json: JsonOption = False) -> None:
    """Show a table as a spectator sees it, with its accounts and chat."""
    found = await admin.inspect_table(table)
    info, view = found.snapshot.table, found.snapshot.view
    ending = (
        Narrator(info).match_result(view)
        if view.HasField("match_result")
        else f"To act: seats {list(view.seats_to_act)}."
    )
    lines = [
        listing_text(info),
        f"Hand {view.hand_number}, score {view.score[0]}-{view.score[1]}. {ending}",
    ]
    for seat, (player, here) in enumerate(zip(info.players, found.presence.seats, strict=True)):
        where = "here" if here.connected else "away"
        lines.append(f"  seat {seat}  {player.account_id:20}  {where}  {player.name}")
    print_message(
        found, as_json, "\n".join([*lines, *(_chat_line(each, info) for each in found.chat)])
    )


@_operation
async def end_table(admin: Admin, table: TableId) -> None:
    """Cancel a match, so that it counts for nothing."""
    await admin.end_table(table)
    print(f"The match at {table} is cancelled.")


@_operation
async def reports(admin: Admin, as_json: JsonOption = False) -> None:
    """Read players' reports, oldest first."""
    count = 0
    async for report in admin.reports():
        print_message(report, as_json, _report_text(report))
        count += 1
    if not as_json:
        print(f"Reports: {count}.")


@_operation
async def dismiss_report(
    admin: Admin, report: Annotated[str, typer.Argument(metavar="ID")]
) -> None:
    """Delete a report that has been dealt with."""
    await admin.dismiss_report(report)


@_operation
async def ban(
    admin: Admin,
    account: Account,
    reason: Annotated[str, typer.Option(help="The player is shown it.")] = "",
) -> None:
    """Ban an account. Its open streams end."""
    banned = await admin.set_ban(account, True, reason)
    print_message(banned, False, f"{banned.name} ({banned.id}) is banned.")


@_operation
async def unban(admin: Admin, account: Account) -> None:
    """Lift a ban."""
    freed = await admin.set_ban(account, False)
    print_message(freed, False, f"{freed.name} ({freed.id}) is not banned.")


@_operation
async def reset_password(admin: Admin, account: Account, as_json: JsonOption = False) -> None:
    """Give an account a new random password, and end its sign-ins."""
    reset = await admin.reset_password(account)
    print_message(reset, as_json, f"The password of {reset.account.name} is now: {reset.password}")


@_operation
async def maintenance(
    admin: Admin,
    switch: Annotated[Switch, typer.Argument(metavar="on|off", case_sensitive=False)],
    notice: Annotated[str, typer.Option(help="Players are shown it.")] = "",
) -> None:
    """Stop new matches while running ones finish, or allow them again."""
    live = await admin.set_maintenance(switch is Switch.ON, notice)
    print(f"Maintenance is {switch.value}. Live tables: {live}.")


@_operation
async def export(admin: Admin) -> None:
    """Write every finished match's record to standard output, as JSON Lines."""
    async for record in admin.export_records():
        print(json.dumps(record))


@command.command()
def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Where to write it, gzipped.")],
    redis: RedisOption = None,
    data: DataOption = None,
) -> None:
    """Copy all that Bura keeps in Redis to a file, while it serves."""
    run(backups.back_up(_redis_settings(redis, data), file))


@command.command()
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


def _chat_line(message: table_pb2.ChatMessage, table: table_pb2.Table) -> str:
    return f"  | seat {message.seat}, {table.players[message.seat].name}: {message.text}"


def _report_text(report: admin_pb2.Report) -> str:
    reporter, reported = (
        report.table.players[seat] for seat in (report.reporter_seat, report.reported_seat)
    )
    heading = (
        f"{report.id}  {report.made_at.ToDatetime():%Y-%m-%d %H:%M} UTC\n"
        f"  {reporter.name} reports {reported.name} ({reported.account_id}): {report.note}"
    )
    return "\n".join([heading, *(_chat_line(each, report.table) for each in report.chat)])
