"""The options of a connection to PostgreSQL: the host's, and ours where the host gave none."""

import configparser
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from psycopg import pq

_USUAL = {
    "application_name": "bura-archive",
    "connect_timeout": 5,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "tcp_user_timeout": 15_000,
}
_VARIABLES = {
    each.keyword.decode(): (each.envvar or b"").decode() for each in pq.Conninfo.get_defaults()
}
"""Each of libpq's options, with its environment variable if it has one."""


def with_defaults(from_url: dict[str, Any]) -> dict[str, Any]:
    """As in libpq, the URL comes before a service file, and that before the environment."""
    given = {name: value for name, each in _VARIABLES.items() if (value := os.environ.get(each))}
    if service := (given | from_url).get("service"):
        given |= _service_options(service)
    return _USUAL | given | {"client_encoding": "utf8"} | from_url


def _service_options(service: str) -> dict[str, str]:
    """libpq reads these files too, and reports their faults, but only as it connects."""
    files = [Path(os.environ.get("PGSERVICEFILE") or _in_home(".pg_service.conf"))]
    if folder := os.environ.get("PGSYSCONFDIR"):
        files.append(Path(folder, "pg_service.conf"))
    for file in files:
        services = configparser.ConfigParser(delimiters="=", interpolation=None, strict=False)
        with suppress(configparser.Error, UnicodeError):
            services.read(file)
        if services.has_section(service):
            return {name: value for name, value in services.items(service) if name in _VARIABLES}
    return {}


def _in_home(name: str) -> Path:
    return Path(os.path.expanduser("~"), name)  # noqa: PTH111 - Path raises if a user has no home.
