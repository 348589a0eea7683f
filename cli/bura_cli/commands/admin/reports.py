"""Players' reports."""

from typing import Annotated

import typer

from bura.v1 import admin_pb2
from bura_cli.commands.admin.operation import ReasonOption, operation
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
    admin: Admin, report: Annotated[str, typer.Argument(metavar="ID")], reason: ReasonOption = ""
) -> None:
    """Delete a report that has been dealt with."""
    if not await admin.dismiss_report(report.strip(), reason):
        raise Failure("There is no such report. It may have been dismissed already, or expired.")
    print("The report is dismissed.")


def report_text(report: admin_pb2.Report) -> str:
    reporter, reported = (
        report.table.players[seat] for seat in (report.reporter_seat, report.reported_seat)
    )
    who = "Screening" if report.HasField("finding") else reporter.name
    heading = (
        f"{report.id}  {report.made_at.ToDatetime():%Y-%m-%d %H:%M} UTC\n"
        f"  {who} reports {reported.name} ({reported.account_id}): {report.note}"
    )
    lines = [heading, *(chat_line(each, report.table) for each in report.chat)]
    lines += [
        f"  | {each.table_id}, hand {each.hand}, {each.move}: {each.remark}"
        for each in report.finding.decisions
    ]
    lines += [f"  Or else: {each}" for each in report.finding.other_explanations]
    if other := report.finding.other_account_id:
        lines.append(f"  The other account: {other}")
    return "\n".join(lines)
