"""bura admin. Only the module of the command that was asked for is imported."""

from importlib import import_module

import typer

_MODULES = {
    "tokens": ["token"],
    "tables": ["tables", "inspect-table", "end-table", "maintenance"],
    "timeline": ["match"],
    "tournaments": [
        "tournaments",
        "inspect-tournament",
        "schedule-tournament",
        "cancel-tournament",
        "disqualify",
    ],
    "reports": ["reports", "dismiss-report"],
    "lookup": ["player"],
    "sanctions": ["warn", "time-out", "rename", "exclude", "ban", "unban", "lift", "note", "void"],
    "players": ["reset-password"],
    "staff": ["grant", "revoke", "staff", "sign-in"],
    "announcements": ["announce", "announcements", "unannounce", "block-words", "blocked-words"],
    "stats": ["stats"],
    "privacy": ["download", "erase"],
    "audit": ["audit"],
    "results": ["export", "results", "prune", "webhooks", "retry-webhooks"],
    "backup": ["backup", "restore", "fresh-start"],
    "migrate": ["migrate"],
}


def commands_for(wanted: str | None) -> typer.Typer:
    """All of them, unless `wanted` names one."""
    app = typer.Typer(no_args_is_help=True)
    holding = {module: names for module, names in _MODULES.items() if wanted in names}
    for module, names in (holding or _MODULES).items():
        functions = import_module(f"{__name__}.{module}")
        for name in names:
            app.command(name)(getattr(functions, name.replace("-", "_")))
    return app
