"""bura history"""

import re
from typing import Annotated

import typer

from bura_cli.files.match_output import match_line
from bura_cli.files.message_output import print_message
from bura_cli.options.choices import JsonOption, VariantName
from bura_cli.session.own_account import own_account_command
from bura_client import BuraError, Client


@own_account_command
async def command(
    client: Client,
    only: Annotated[
        VariantName | None,
        typer.Argument(metavar="[VARIANT]", case_sensitive=False, help="Only its matches."),
    ] = None,
    opponent: Annotated[
        str, typer.Option(metavar="ACCOUNT", help="Only against this id, or registered name.")
    ] = "",
    rated: Annotated[
        bool | None, typer.Option("--rated/--casual", help="Only rated matches, or only casual.")
    ] = None,
    of: Annotated[
        str, typer.Option(metavar="ACCOUNT", help="Another player's public matches.")
    ] = "",
    limit: Annotated[int, typer.Option(min=0, help="How many to show; 0 for all.")] = 20,
    as_json: JsonOption = False,
) -> None:
    """Newest first. Each line ends with the opponents' ids, which --opponent takes."""
    account_id = await _id_of(client, of) or client.credentials.account.id
    matches = client.history(
        account_id,
        page_size=min(limit + 1, 100) if limit else 100,
        variant=only.value if only else "",
        opponent_id=await _id_of(client, opponent),
        rated=rated,
    )
    count = 0
    async for match in matches:
        if count == limit > 0:
            if not as_json:
                print("There are older matches. --limit 0 shows all.")
            return
        print_message(match, as_json, match_line(match, account_id))
        count += 1
    if not as_json:
        print(f"Matches: {count}.")


async def _id_of(client: Client, id_or_name: str) -> str:
    if not (text := id_or_name.strip()):
        return ""
    try:
        return (await client.profile(account_id=text.lower(), name=text)).account.id
    except BuraError as error:
        if error.reason == "ACCOUNT_NOT_FOUND" and re.fullmatch("[0-9a-f]{20}", text.lower()):
            return text.lower()  # Matches against an account outlast it.
        raise
