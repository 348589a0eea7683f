"""bura admin"""

import typer

from bura_cli.commands.admin import (
    audit,
    backup,
    lookup,
    migrate,
    players,
    privacy,
    reports,
    results,
    tables,
    timeline,
    tokens,
    tournaments,
)

command = typer.Typer(no_args_is_help=True)

for each in (
    tokens.token,
    tables.tables,
    tables.inspect_table,
    timeline.match,
    tables.end_table,
    tables.maintenance,
    tournaments.tournaments,
    tournaments.inspect_tournament,
    tournaments.schedule_tournament,
    tournaments.cancel_tournament,
    tournaments.disqualify,
    reports.reports,
    reports.dismiss_report,
    lookup.player,
    players.ban,
    players.unban,
    players.reset_password,
    privacy.download,
    privacy.erase,
    audit.audit,
    results.export,
    results.results,
    results.prune,
    results.webhooks,
    results.retry_webhooks,
    backup.backup,
    backup.restore,
    backup.fresh_start,
    migrate.migrate,
):
    command.command()(each)
