"""The SQL tables as the newest migration leaves them. Times are milliseconds since 1970."""

from importlib import import_module
from pkgutil import iter_modules

from bura_players.storage.schema.base import metadata

__all__ = ["metadata"]

for _module in iter_modules(__path__):  # So that `metadata` always has every table.
    import_module(f"{__name__}.{_module.name}")
