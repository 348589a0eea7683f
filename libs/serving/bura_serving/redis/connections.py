"""How redis-py connects: RESP2, with its own retries and timeouts off."""

from typing import Any

from redis.asyncio import Connection, ConnectionPool, SSLConnection
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisClusterException, RedisError

from bura_serving.redis.url import Address, RedisUrl

Argument = bytes | str | int

FAILURES = (RedisError, RedisClusterException, OSError)
"""What redis-py raises when Redis is unreachable. Timeouts are among them."""


def connection_options(url: RedisUrl, sentinel: bool = False) -> dict[str, Any]:
    options: dict[str, Any] = {
        "username": url.options.get("sentinel_username") if sentinel else url.username,
        "password": url.options.get("sentinel_password") if sentinel else url.password,
        "db": 0 if sentinel else url.database,
        "protocol": 2,
        # Even with no retries, `PubSub` would reconnect after a supported error, with no timeout.
        "retry": Retry(NoBackoff(), 0, supported_errors=()),
        "socket_timeout": None,
        "socket_connect_timeout": None,
        "driver_info": None,
    }
    if url.tls:
        options |= {name: value for name, value in url.options.items() if name.startswith("ssl_")}
        options |= url.verify_flags
        check_hostname = url.options.get("ssl_check_hostname", "true").lower()
        options["ssl_check_hostname"] = check_hostname not in ("false", "no", "0")
    return options


def pool_for(address: Address, url: RedisUrl, sentinel: bool = False) -> ConnectionPool:
    kind = SSLConnection if url.tls else Connection
    options = connection_options(url, sentinel)
    return ConnectionPool(kind, host=address.host, port=address.port, **options)
