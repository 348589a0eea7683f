"""bura admin"""

import typer

from bura_cli.commands.admin import backup, players, reports, results, tables, tokens

command = typer.Typer(no_args_is_help=True)

for each in (
    tokens.token,
    tables.tables,
    tables.inspect_table,
    tables.end_table,
    tables.maintenance,
    reports.reports,
    reports.dismiss_report,
    players.ban,
    players.unban,
    players.reset_password,
    results.export,
    results.results,
    results.prune,
    results.webhooks,
    results.retry_webhooks,
    backup.backup,
    backup.restore,
):
    command.command()(each)
