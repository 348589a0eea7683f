"""Finding accounts, and acting on them."""

from typing import Annotated

import typer

from bura_cli.commands.admin.operation import operation
from bura_cli.files.message_output import print_message
from bura_cli.options.choices import JsonOption
from bura_client import Admin

Account = Annotated[str, typer.Argument(metavar="ACCOUNT", help="Its id, or its name.")]


@operation
async def ban(
    admin: Admin,
    account: Account,
    reason: Annotated[str, typer.Option(help="The player is shown it.")] = "",
) -> None:
    """Ban an account. Its open streams end."""
    banned = await admin.set_ban(account, True, reason)
    print_message(banned, False, f"{banned.name} ({banned.id}) is banned.")


@operation
async def unban(admin: Admin, account: Account) -> None:
    """Lift a ban."""
    freed = await admin.set_ban(account, False)
    print_message(freed, False, f"{freed.name} ({freed.id}) is not banned.")


@operation
async def reset_password(admin: Admin, account: Account, as_json: JsonOption = False) -> None:
    """Give an account a new random password, and end its sign-ins."""
    reset = await admin.reset_password(account)
    print_message(reset, as_json, f"The password of {reset.account.name} is now: {reset.password}")
