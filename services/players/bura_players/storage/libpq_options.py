"""The options of a connection to PostgreSQL: the host's, and ours where the host gave none."""

import configparser
import os
import ssl
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from typing import Any

import certifi
from psycopg import pq

_USUAL = {
    "application_name": "bura-players",
    "connect_timeout": 5,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "tcp_user_timeout": 15_000,
}
_OWN_ROOTS = ".postgresql/root.crt"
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


def with_tls(server: dict[str, Any]) -> dict[str, Any]:
    """For one server. Left alone, libpq would accept any certificate, or go on in clear."""
    roots = server.get("sslrootcert")
    usual_mode = "prefer" if _is_local(server) and roots != "system" else "verify-full"
    options = {"sslmode": usual_mode} | server
    has_own_roots = roots != "system" if roots else os.access(_in_home(_OWN_ROOTS), os.F_OK)
    if options["sslmode"] == "verify-full" and not has_own_roots:
        options["sslrootcert"] = _system_roots()
    return options


def _is_local(server: dict[str, Any]) -> bool:
    """Both its name and its address, so that no answer from DNS can turn verification off."""

    def is_local(place: str) -> bool:
        with suppress(ValueError):
            return ip_address(place).is_loopback
        return place.lower() == "localhost" or place.startswith(("/", "@"))

    places = [server[name] for name in ("host", "hostaddr") if server.get(name)]
    return all(map(is_local, places)) if places else "service" not in server


def _system_roots() -> str:
    """The OpenSSL in psycopg's wheel looks in a folder of its own, which no system has."""
    if os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR"):
        return "system"
    return ssl.get_default_verify_paths().cafile or certifi.where()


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
