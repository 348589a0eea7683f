"""The audit log of operators' actions."""

from typing import Annotated

import typer

from bura.v1.archive_pb2 import AuditEntry
from bura_cli.commands.admin.operation import operation
from bura_cli.files.message_output import print_message
from bura_cli.options.choices import JsonOption
from bura_client import Admin


@operation
async def audit(
    admin: Admin,
    account: Annotated[
        str, typer.Option(metavar="ID", help="Only what was done to this account.")
    ] = "",
    limit: Annotated[int, typer.Option(min=0, help="How many to show; 0 for all.")] = 0,
    as_json: JsonOption = False,
) -> None:
    """Read what operators have done, newest first."""
    count = 0
    async for entry in admin.audit_log(account.strip().lower()):
        print_message(entry, as_json, audit_line(entry))
        if (count := count + 1) == limit:
            break
    if not as_json:
        print(f"Actions shown: {count}.")


def audit_line(entry: AuditEntry) -> str:
    when = f"{entry.made_at.ToDatetime():%Y-%m-%d %H:%M:%S} UTC"
    parts = (
        when,
        entry.operator_name or entry.operator,
        entry.action,
        entry.account_id,
        entry.table_id,
        entry.detail,
    )
    return "  ".join(filter(None, parts))
