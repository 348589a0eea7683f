"""Reading BURA_REDIS_URL. No error repeats the URL, since it may hold a password."""

from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from ssl import VerifyFlags
from typing import NamedTuple, Self
from urllib.parse import parse_qsl, unquote, urlsplit

_TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
_TLS_FLAGS = ("ssl_include_verify_flags", "ssl_exclude_verify_flags")
_OPTIONS = (
    *_TLS_FILES,
    *_TLS_FLAGS,
    "ssl_check_hostname",
    "sentinel_username",
    "sentinel_password",
)


class Layout(Enum):
    SINGLE = ""
    SENTINEL = "sentinel"
    CLUSTER = "cluster"


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


@dataclass(frozen=True)
class RedisUrl:
    layout: Layout
    addresses: tuple[Address, ...]
    tls: bool
    primary_name: str
    database: int
    username: str | None
    password: str | None = field(repr=False)
    options: dict[str, str] = field(repr=False)
    verify_flags: dict[str, list[VerifyFlags]]

    @classmethod
    def parse(cls, text: str) -> Self:
        scheme, _, rest = text.strip().partition("://")
        protocol, _, layout_name = scheme.lower().partition("+")
        if protocol not in ("redis", "rediss") or layout_name not in ("", "sentinel", "cluster"):
            raise ValueError(
                "it must start with redis://, redis+sentinel:// or redis+cluster:// "
                "(rediss for TLS)"
            )
        layout = Layout(layout_name)
        rest, _, query = rest.partition("?")
        authority, _, path = rest.partition("/")
        credentials, _, hosts = authority.rpartition("@")
        username, _, password = credentials.partition(":")
        default_port = 26379 if layout is Layout.SENTINEL else 6379
        addresses = tuple(_address(host, default_port) for host in hosts.split(","))
        if layout is Layout.SINGLE and len(addresses) > 1:
            raise ValueError("several hosts need redis+sentinel:// or redis+cluster://")
        primary_name, database = _read_path(path, layout)
        options = _read_options(query, tls=protocol == "rediss")
        return cls(
            layout,
            addresses,
            protocol == "rediss",
            primary_name,
            database,
            unquote(username) or None,
            unquote(password) or None,
            options,
            {name: _read_flags(name, options[name]) for name in _TLS_FLAGS if name in options},
        )

    def __str__(self) -> str:
        return ",".join(map(str, self.addresses))


def _address(text: str, default_port: int) -> Address:
    try:
        parts = urlsplit("//" + text.strip())
        if parts.hostname:
            return Address(parts.hostname, parts.port or default_port)
    except ValueError:
        pass
    raise ValueError("write each host as HOST:PORT, and percent-encode any / ? or @ in a password")


def _read_path(path: str, layout: Layout) -> tuple[str, int]:
    parts = [unquote(part) for part in path.split("/") if part]
    if layout is Layout.SENTINEL and not parts:
        raise ValueError("name the primary that Sentinel watches: redis+sentinel://HOSTS/NAME")
    primary_name = parts.pop(0) if layout is Layout.SENTINEL else ""
    database = "/".join(parts) or "0"
    if not database.isdecimal() or (layout is Layout.CLUSTER and database != "0"):
        raise ValueError("the database must be a number, and 0 on a cluster")
    return primary_name, int(database)


def _read_options(query: str, tls: bool) -> dict[str, str]:
    options = dict(parse_qsl(query.replace("+", "%2B")))
    if options.keys() - set(_OPTIONS):
        raise ValueError(f"its options can be {', '.join(_OPTIONS)}")
    if not tls and any(name.startswith("ssl_") for name in options):
        raise ValueError("its ssl_ options need a rediss scheme")
    for name in _TLS_FILES:
        if name in options and not Path(options[name]).is_file():
            raise ValueError(f"its {name}, {options[name]!r}, is not a file")
    return options


def _read_flags(option: str, text: str) -> list[VerifyFlags]:
    try:
        return [VerifyFlags[name.strip().upper()] for name in text.strip("[]").split(",")]
    except KeyError:
        raise ValueError(f"its {option} can be {', '.join(VerifyFlags.__members__)}") from None
