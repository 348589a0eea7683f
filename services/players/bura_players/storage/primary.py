"""Connects to whichever of PostgreSQL's servers takes writes."""

import re
from contextlib import ExitStack
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_attempts

from bura_players.storage.libpq_options import with_defaults, with_tls

_PREAMBLE = re.compile(".*connection to server .*? failed: ")
_TLS_FIXES = {
    "does not support SSL": "Turn TLS on there, or add sslmode=disable to BURA_DATABASE_URL if "
    "the network between is private",
    "certificate verify failed": "Add sslrootcert=FILE to BURA_DATABASE_URL, with the certificate "
    "of the authority that signed the server's, and see that neither has expired",
    "does not match host name": "Use a name that the certificate has, or add sslmode=verify-ca and "
    "sslrootcert=FILE to BURA_DATABASE_URL",
}


class PrimaryFinder:
    """It asks each server, where `target_session_attrs` would trust what is announced at sign-in.
    A pooler announces what its server once said, which a failover makes untrue."""

    def __init__(self) -> None:
        self._latest: object = None

    def connect(self, conninfo: str = "", *, context: Any, **given: Any) -> psycopg.Connection:
        """Tries the latest primary first, so that a dead server costs one timeout, and no more."""
        attempts: list[dict[str, Any]] = conninfo_attempts(with_defaults(given))
        failures = []
        for attempt in sorted(attempts, key=lambda each: each != self._latest):
            try:
                connection = _writable(with_tls(attempt), context)
            except psycopg.OperationalError as error:
                failures.append(_failure(attempt, error))
            else:
                self._latest = attempt
                return connection
        raise psycopg.OperationalError("; ".join(failures))


def _writable(options: dict[str, Any], context: Any) -> psycopg.Connection:
    connection = psycopg.connect(
        autocommit=True, prepare_threshold=None, context=context, **options
    )
    with ExitStack() as on_failure:
        on_failure.callback(connection.close)
        if connection.execute("SHOW transaction_read_only").fetchone() != ("off",):
            raise psycopg.OperationalError("it is read-only, as a standby is")
        on_failure.pop_all()
    return connection


def _failure(options: dict[str, Any], error: psycopg.Error) -> str:
    server = options.get("host") or options.get("hostaddr") or "the local server"
    if port := options.get("port"):
        server += f" port {port}"
    cause = _PREAMBLE.sub("", str(error).partition("\n")[0]).rstrip(".")
    fixes = [fix for symptom, fix in _TLS_FIXES.items() if symptom in cause]
    return ". ".join([f"{server}: {cause}", *fixes])
