"""Naming an account, and resetting its password."""

from typing import Annotated

import typer

from bura_cli.commands.admin.operation import ReasonOption, operation
from bura_cli.files.message_output import print_message
from bura_cli.options.choices import JsonOption
from bura_client import Admin

Account = Annotated[str, typer.Argument(metavar="ACCOUNT", help="Its id, or its name.")]


@operation
async def reset_password(
    admin: Admin, account: Account, reason: ReasonOption = "", as_json: JsonOption = False
) -> None:
    """Give an account a new random password, and end its sign-ins."""
    reset = await admin.reset_password(account, reason)
    print_message(reset, as_json, f"The password of {reset.account.name} is now: {reset.password}")
