"""Finds the command that was asked for, and imports only that one."""

import importlib
import io
import os
import sys
from inspect import cleandoc

import typer

from bura_cli.failure import Failure
from bura_cli.options.moved import refuse_moved

COMMANDS = {
    "up": "Run every service behind one port.",
    "play": "Play at a table in the terminal.",
    "watch": "List the live public tables, or watch one.",
    "history": "List your finished matches.",
    "download": "Save all that the service keeps about you.",
    "recover": "Set a new password with your recovery code, or get a new code.",
    "demo": "Watch two clients play a narrated match.",
    "replay": "Check match records against the rules.",
    "hint": "Ask the coach what to play, with real cards or at the end of each record.",
    "review": "Find the mistakes, and the luck, in a recorded match.",
    "odds": "Count how often a lead to the first trick can be beaten.",
    "arena": "Measure two computer players against each other.",
    "bot": "Keep a computer player online, to take challenges and enter tournaments.",
    "serve": "Run one service, as in production.",
    "site": "Make and check a folder with your own name, logo, pages and words.",
    "loadtest": "Play many matches at once, and measure the service.",
    "admin": "Operate a service: tokens, players, bans, reports, maintenance, exports and backups.",
}


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"bura {version('bura')}")
        raise typer.Exit


def _before_any_command(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, help="Show the version."
    ),
) -> None:
    """Host, play and learn Bura, the Georgian card game."""


def _app(wanted: str | None = None, subcommand: str | None = None) -> typer.Typer:
    app = typer.Typer(
        callback=_before_any_command,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name, summary in COMMANDS.items():
        if name != wanted:
            app.command(name, help=summary)(lambda: None)
            continue
        module = importlib.import_module(f"bura_cli.commands.{name}")
        command = module.commands_for(subcommand) if name == "admin" else module.command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, help=summary)
        else:
            app.command(name, help=f"{summary}\n\n{cleandoc(command.__doc__ or '')}")(command)
    return app


def main() -> None:
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The coach's own threads fill the cores.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace", line_buffering=True)
    try:
        refuse_moved(sys.argv[1:], os.environ)
        words = [word for word in sys.argv[1:] if not word.startswith("-")]
        _app(*words[:2])(prog_name="bura")
    except Failure as failure:
        sys.exit(f"bura: {failure}")
    except OSError as error:  # Such as a full disk, wherever it is met.
        sys.exit(
            f"bura: {error.strerror or error}{f': {error.filename}' if error.filename else ''}."
        )
    except KeyboardInterrupt:
        sys.exit(130)
