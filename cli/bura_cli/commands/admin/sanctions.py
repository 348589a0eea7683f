"""Sanctions, notes, and voiding a cheat's matches."""

from enum import Enum
from typing import Annotated

import typer

from bura.v1.moderation_pb2 import ImposeSanctionResponse
from bura.v1.notice_pb2 import Sanction, SanctionKind
from bura_cli.commands.admin.operation import ReasonOption, operation
from bura_cli.commands.admin.players import Account
from bura_cli.failure import Failure
from bura_cli.files.match_output import minute_text
from bura_cli.files.message_output import print_message
from bura_cli.options import times
from bura_cli.options.choices import JsonOption
from bura_client import Admin

ShownReason = Annotated[str, typer.Option(help="The player is shown it. Staff must give one.")]
Length = Annotated[
    int | None,
    typer.Option(
        "--for",
        parser=times.parse_seconds,
        metavar="SPAN",
        help="Such as 30m or 7d. Default: until it is lifted.",
    ),
]
ReportOption = Annotated[
    str, typer.Option(metavar="ID", help="A report to close. Whoever made it is told.")
]


class Liftable(Enum):
    CHAT_TIMEOUT = "time-out"
    RATED_EXCLUSION = "exclusion"
    BAN = "ban"


@operation
async def warn(
    admin: Admin, account: Account, reason: ShownReason = "", report: ReportOption = ""
) -> None:
    """Warn a player."""
    _say(await admin.sanction(account, "warning", reason, report_id=report), "is warned")


@operation
async def time_out(
    admin: Admin,
    account: Account,
    reason: ShownReason = "",
    length: Length = None,
    report: ReportOption = "",
) -> None:
    """Stop a player's chat."""
    done = await admin.sanction(
        account, "chat_timeout", reason, seconds=_seconds(length), report_id=report
    )
    _say(done, "cannot chat")


@operation
async def rename(
    admin: Admin,
    account: Account,
    to: Annotated[str, typer.Option(metavar="NAME", help="Default: Player and a number.")] = "",
    reason: ShownReason = "",
    report: ReportOption = "",
) -> None:
    """Replace a player's name, in past matches too. Nobody can take the old one."""
    _say(
        await admin.sanction(account, "rename", reason, new_name=to, report_id=report),
        "has that name now",
    )


@operation
async def exclude(
    admin: Admin,
    account: Account,
    reason: ShownReason = "",
    length: Length = None,
    report: ReportOption = "",
) -> None:
    """Keep a player out of rated matches."""
    done = await admin.sanction(
        account, "rated_exclusion", reason, seconds=_seconds(length), report_id=report
    )
    _say(done, "is excluded from rated play")


@operation
async def ban(
    admin: Admin,
    account: Account,
    reason: ShownReason = "",
    length: Length = None,
    report: ReportOption = "",
) -> None:
    """Ban an account. Its open streams end."""
    _say(
        await admin.sanction(account, "ban", reason, seconds=_seconds(length), report_id=report),
        "is banned",
    )


@operation
async def unban(admin: Admin, account: Account, reason: ReasonOption = "") -> None:
    """Lift a ban."""
    freed = await admin.set_ban(account, False, reason)
    print_message(freed, False, f"{freed.name} ({freed.id}) is not banned.")


@operation
async def lift(
    admin: Admin,
    account: Account,
    kind: Annotated[
        Liftable, typer.Argument(metavar="time-out|exclusion|ban", case_sensitive=False)
    ],
    reason: ReasonOption = "",
) -> None:
    """End a sanction early."""
    done = await admin.lift(account, kind.name, reason)
    outcome = "is lifted" if done.was_in_force else "was not in force"
    print_message(done, False, f"The {kind.value} of {done.account.name} {outcome}.")


@operation
async def note(admin: Admin, account: Account, text: str) -> None:
    """Write a note on an account, for other staff. It is in the player's download."""
    await admin.add_note(account, text)
    print("The note is kept.")


@operation
async def void(
    admin: Admin,
    account: Account,
    tables: Annotated[list[str] | None, typer.Argument(metavar="[TABLE]...")] = None,
    days: Annotated[
        int, typer.Option(min=0, help="In place of tables: its wins in that many days.")
    ] = 0,
    reason: ReasonOption = "",
    report: ReportOption = "",
    as_json: JsonOption = False,
) -> None:
    """Void a cheat's rated or tournament matches, and give their victims the rating back."""
    done = await admin.void(account, tables or (), days=days, reason=reason, report_id=report)
    print_message(
        done,
        as_json,
        f"Matches voided: {len(done.table_ids)}. Players refunded: {done.refunded_players}, "
        f"by {done.refunded_points} in all. Tournaments forfeited: {len(done.tournament_ids)}.",
    )


def sanction_line(sanction: Sanction) -> str:
    kind = SanctionKind.Name(sanction.kind).removeprefix("SANCTION_KIND_").lower().replace("_", " ")
    ended = f", ended {minute_text(sanction.ended_at)}" * sanction.HasField("ended_at")
    return f"{minute_text(sanction.made_at)}  {kind}{_until(sanction)}{ended}  {sanction.reason}"


def _seconds(length: int | None) -> int:
    if length == 0:
        raise Failure("A sanction lasts at least a second. For one with no end, leave --for out.")
    return length or 0


def _until(sanction: Sanction) -> str:
    return f" until {minute_text(sanction.ends_at)}" * sanction.HasField("ends_at")


def _say(done: ImposeSanctionResponse, outcome: str) -> None:
    who = f"{done.account.name} ({done.account.id})"
    print_message(done, False, f"{who} {outcome}{_until(done.sanction)}.")
