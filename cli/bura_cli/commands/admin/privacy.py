"""Answering a player who asks for their data, or for its erasure."""

import asyncio
from contextlib import suppress
from typing import Annotated

import typer

from bura_cli.commands.admin.operation import ReasonOption, operation
from bura_cli.commands.admin.players import Account
from bura_cli.failure import Failure
from bura_cli.files.download_output import DownloadArgument, save_download
from bura_cli.files.message_output import print_message
from bura_client import Admin

_POLL_SECONDS = 0.5


@operation
async def download(
    admin: Admin, account: Account, file: DownloadArgument, reason: ReasonOption = ""
) -> None:
    """Write all that is kept about an account, for a player who cannot sign in."""
    await save_download(file, lambda: admin.download_data(account, reason))


@operation
async def erase(
    admin: Admin,
    account: Account,
    yes: Annotated[bool, typer.Option("--yes", help="Do it. It cannot be undone.")] = False,
    wait: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="How long to wait for it to finish.")
    ] = 120,
    reason: ReasonOption = "",
) -> None:
    """Delete an account for good, and take its name out of records and reports."""
    if not yes:
        raise Failure(
            "Erasing cannot be undone. Check whose account it is with bura admin player, "
            "and then add --yes."
        )
    erased = await admin.erase(account, reason)
    gone = f"{erased.name} ({erased.id}) is deleted."
    print_message(erased, False, gone if erased.name else f"No account has the id {erased.id} now.")
    with suppress(TimeoutError):
        async with asyncio.timeout(wait):
            while await admin.is_erasing(erased.id):  # noqa: ASYNC110
                await asyncio.sleep(_POLL_SECONDS)
            print("No record or report names it any more.")
            return
    raise Failure(
        "Its name is not yet out of every record. The service goes on with that by itself, once "
        f"tables and the database answer. To wait again: bura admin erase {erased.id} --yes"
    )
