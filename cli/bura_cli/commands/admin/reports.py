"""Players' reports."""

from typing import Annotated

import typer

from bura.v1 import admin_pb2
from bura_cli.commands.admin.operation import operation
from bura_cli.commands.admin.tables import chat_line
from bura_cli.failure import Failure
from bura_cli.files.message_output import print_message
from bura_cli.options.choices import JsonOption
from bura_client import Admin


@operation
async def reports(admin: Admin, as_json: JsonOption = False) -> None:
    """Read players' reports, oldest first."""
    count = 0
    async for report in admin.reports():
        print_message(report, as_json, report_text(report))
        count += 1
    if not as_json:
        print(f"Reports: {count}.")


@operation
async def dismiss_report(
    admin: Admin, report: Annotated[str, typer.Argument(metavar="ID")]
) -> None:
    """Delete a report that has been dealt with."""
    if not await admin.dismiss_report(report.strip()):
        raise Failure("There is no such report. It may have been dismissed already, or expired.")
    print("The report is dismissed.")


def report_text(report: admin_pb2.Report) -> str:
    reporter, reported = (
        report.table.players[seat] for seat in (report.reporter_seat, report.reported_seat)
    )
    heading = (
        f"{report.id}  {report.made_at.ToDatetime():%Y-%m-%d %H:%M} UTC\n"
        f"  {reporter.name} reports {reported.name} ({reported.account_id}): {report.note}"
    )
    return "\n".join([heading, *(chat_line(each, report.table) for each in report.chat)])
