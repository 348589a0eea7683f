"""Staff roles, and signing in with one."""

import sys
from enum import Enum
from typing import Annotated
from urllib.parse import parse_qs, urlsplit

import segno
import typer

from bura.v1.notice_pb2 import StaffRole
from bura_cli.commands.admin.operation import ReasonOption, operation
from bura_cli.commands.admin.players import Account
from bura_cli.files.match_output import minute_text
from bura_cli.files.message_output import print_message
from bura_cli.hosting.data_folder import data_folder
from bura_cli.options.choices import DataOption, JsonOption
from bura_cli.running import run
from bura_cli.session.connecting import (
    CaOption,
    Endpoints,
    PlayersServerOption,
    ServerOption,
    TlsOption,
    connect_to,
)
from bura_client import Admin


class GrantedRole(Enum):
    MODERATOR = "moderator"
    OPERATOR = "operator"


@operation
async def grant(
    admin: Admin,
    account: Account,
    role: Annotated[
        GrantedRole, typer.Argument(metavar="moderator|operator", case_sensitive=False)
    ],
    new_key: Annotated[bool, typer.Option("--new-key", help="After a lost phone.")] = False,
    reason: ReasonOption = "",
    as_json: JsonOption = False,
) -> None:
    """Give a registered account a role. New staff get a key for their authenticator."""
    done = await admin.set_role(account, role.value, reason, new_key=new_key)
    lines = [f"{done.account.name} ({done.account.id}) has the role of {role.value}."]
    if uri := done.authenticator_uri:
        [key] = parse_qs(urlsplit(uri).query)["secret"]
        lines.append(f"Their authenticator's key is shown once. Pass it on privately: {key}\n{uri}")
    print_message(done, as_json, "\n".join(lines))
    if uri and sys.stdout.isatty() and not as_json:
        segno.make(uri).terminal(compact=True)


@operation
async def revoke(admin: Admin, account: Account, reason: ReasonOption = "") -> None:
    """Take an account's role away, within two seconds."""
    done = await admin.set_role(account, "", reason)
    print_message(done, False, f"{done.account.name} ({done.account.id}) has no role.")


@operation
async def staff(admin: Admin, as_json: JsonOption = False) -> None:
    """List the accounts that have a role."""
    for each in (members := await admin.staff()):
        role = StaffRole.Name(each.role).removeprefix("STAFF_ROLE_").lower()
        line = f"{each.account.id}  {role:9}  {minute_text(each.granted_at)}  {each.account.name}"
        print_message(each, as_json, line)
    if not as_json:
        print(f"Staff: {len(members)}.")


def sign_in(
    name: str,
    server: ServerOption = None,
    tls: TlsOption = False,
    ca: CaOption = None,
    players_server: PlayersServerOption = None,
    data: DataOption = None,
) -> None:
    """Print a token for BURA_TOKEN, for a password and a code. It needs no secret."""
    password = typer.prompt("Password", hide_input=True, err=True)
    code = typer.prompt("Code", err=True)

    async def work() -> None:
        where = Endpoints(server, tls, ca, None, players_server=players_server)
        async with connect_to(where, data_folder(data)) as (client, _):
            await client.sign_in(name, password)
            print(await client.staff_token(code))

    run(work())
