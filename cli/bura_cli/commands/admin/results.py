"""Finished matches, for the host's own systems, and deleting old ones."""

import json
import sys
import time
from datetime import datetime
from typing import Annotated

import typer
from google.protobuf.json_format import MessageToDict

from bura.v1.archive_pb2 import Webhook
from bura_cli.commands.admin.operation import ReasonOption, operation
from bura_cli.files.message_output import print_message
from bura_cli.options import times
from bura_cli.options.choices import JsonOption
from bura_client import Admin

SinceOption = Annotated[
    datetime | None,
    typer.Option(
        parser=times.parse_time,
        metavar="TIME",
        help=f"Leave out matches that finished before this. {times.HELP}",
    ),
]

_SECONDS_PER_PROGRESS_LINE = 5


@operation
async def export(admin: Admin, since: SinceOption = None) -> None:
    """Write every finished match's record to standard output, as JSON Lines."""

    def warn(table_id: str) -> None:
        print(f"Left out {table_id}: it is damaged, or from a later release.", file=sys.stderr)

    async for record in admin.export_records(since, warn):
        print(json.dumps(record))


@operation
async def results(
    admin: Admin,
    cursor: Annotated[
        str, typer.Option(help="Start after the line that had this cursor.", show_default=False)
    ] = "",
    since: SinceOption = None,
    follow: Annotated[bool, typer.Option("--follow", help="Go on to each new match.")] = False,
    records: Annotated[bool, typer.Option("--records", help="Add each match's record.")] = False,
) -> None:
    """Write finished matches as JSON Lines, each with a cursor to resume from."""
    async for each in admin.archive.results(
        cursor.strip(), since=since, with_records=records, follow=follow
    ):
        match = MessageToDict(
            each.match, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
        )
        record = {"record": json.loads(each.record_json)} if records else {}
        print(json.dumps({"cursor": each.cursor, "match": match, **record}))


@operation
async def prune(
    admin: Admin,
    before: Annotated[
        datetime, typer.Option(parser=times.parse_time, metavar="TIME", help=times.HELP)
    ],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count them.")] = False,
    reason: ReasonOption = "",
) -> None:
    """Delete the matches that finished before a time. Ratings stay."""
    count, reported_at = 0, time.monotonic()
    async for count in admin.archive.prune(before, dry_run, reason):
        if time.monotonic() - reported_at > _SECONDS_PER_PROGRESS_LINE and not dry_run:
            reported_at = time.monotonic()
            print(f"Deleted so far: {count:,}.", file=sys.stderr)
    done = "that would be deleted" if dry_run else "deleted"
    print(f"Matches {done}, from before {before:%Y-%m-%d %H:%M:%S} UTC: {count:,}.")


@operation
async def webhooks(admin: Admin, as_json: JsonOption = False) -> None:
    """Show each webhook's waiting and abandoned deliveries, and its latest failures."""
    listed = await admin.archive.webhooks()
    for webhook in listed:
        print_message(webhook, as_json, _webhook_text(webhook))
    if not listed and not as_json:
        print("There are no webhooks. BURA_WEBHOOK_URLS gives the players service some.")


@operation
async def retry_webhooks(admin: Admin) -> None:
    """Send every waiting or abandoned delivery again now."""
    print(f"Deliveries due again: {await admin.archive.retry_webhooks():,}.")


def _webhook_text(webhook: Webhook) -> str:
    where = webhook.origin or "(no longer in the settings)"
    lines = [
        f"{webhook.id}  {where}  waiting: {webhook.waiting:,}  abandoned: {webhook.abandoned:,}"
    ]
    for failure in webhook.failures:
        then = (
            f"next at {failure.next_attempt_at.ToDatetime():%Y-%m-%d %H:%M:%S} UTC"
            if failure.HasField("next_attempt_at")
            else "abandoned"
        )
        lines.append(
            f"  {failure.failed_at.ToDatetime():%Y-%m-%d %H:%M:%S} UTC  {failure.table_id}  "
            f"attempt {failure.attempts}: {failure.error}; {then}"
        )
    return "\n".join(lines)
