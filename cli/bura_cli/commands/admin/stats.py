"""How the site is doing."""

from typing import Annotated

import typer

from bura.v1.stats_pb2 import GetStatsResponse
from bura_cli.commands.admin.operation import operation
from bura_cli.files.message_output import print_message
from bura_cli.options.choices import JsonOption
from bura_client import Admin
from bura_client.notation import variant_text


@operation
async def stats(
    admin: Admin,
    days: Annotated[int, typer.Option(min=1, max=366, help="How many to show.")] = 14,
    as_json: JsonOption = False,
) -> None:
    """Count players, sign-ups, returns and matches by day, and check the services."""
    found = await admin.stats(days)
    print_message(found, as_json, _text(found))


def _text(stats: GetStatsResponse) -> str:
    health = ", ".join(f"{each.name} {'up' if each.up else 'DOWN'}" for each in stats.services)
    variants = [variant_text(each.variant) for each in stats.days[0].matches]
    rows: list[list[object]] = [
        ["day (UTC)", "active", "peak seated", "new", "registered", *variants]
    ]
    rows += [
        [
            e.date,
            e.active,
            e.most_playing,
            e.new_accounts,
            e.registered,
            *(m.matches for m in e.matches),
        ]
        for e in stats.days
    ]
    lines = [
        f"Online: {stats.players_online}. Seated: {stats.players_playing}. "
        f"Tables: {stats.live_tables}. "
        f"Open reports: {stats.open_reports}. Waiting to be screened: {stats.unscreened_matches}.",
        f"Services: {health}.",
        *("".join(f"{cell!s:>12}" for cell in row) for row in rows),
        "Of each week's new accounts, those active in the weeks after:",
    ]
    for cohort in (each for each in stats.cohorts if each.active[0]):
        size, *later = cohort.active
        lines.append(f"{cohort.week:>12}{size:>12}" + "".join(f"{n / size:>6.0%}" for n in later))
    return "\n".join(lines)
