"""Plain connections, with the library's own retries and timeouts off."""

from collections.abc import Callable
from typing import Any, cast

import hiredis
from redis.asyncio.connection import Connection, SSLConnection
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from bura_serving.redis.url import Address, RedisUrl

Argument = bytes | str | int

pack = cast(Callable[[tuple[Argument, ...]], bytes], hiredis.pack_command)

FAILURES = (RedisError, OSError)
"""What a connection raises when Redis is away. Timeouts are among them."""


def connection_to(address: Address, url: RedisUrl, sentinel: bool = False) -> Connection:
    settings: dict[str, Any] = {
        "host": address.host,
        "port": address.port,
        "username": url.options.get("sentinel_username") if sentinel else url.username,
        "password": url.options.get("sentinel_password") if sentinel else url.password,
        "db": 0 if sentinel else url.database,
        "protocol": 2,
        "retry": Retry(NoBackoff(), 0),
        "socket_timeout": None,
        "socket_connect_timeout": None,
        "driver_info": None,
    }
    if not url.tls:
        return Connection(**settings)
    settings |= {name: value for name, value in url.options.items() if name.startswith("ssl_")}
    check_hostname = url.options.get("ssl_check_hostname", "true").lower()
    settings["ssl_check_hostname"] = check_hostname not in ("false", "no", "0")
    return SSLConnection(**settings)
