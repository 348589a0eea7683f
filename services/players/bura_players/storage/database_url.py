"""The database URLs that operators write, as SQLAlchemy needs them."""

import re
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

_DRIVERS = {
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
    "postgresql+psycopg": "postgresql+psycopg",
    "sqlite": "sqlite",
}
_PORT = re.compile(r":\d*$")


def with_driver(url: str) -> str:
    """Raises ValueError, whose text never holds the password."""
    scheme, separator, rest = url.strip().partition("://")
    if not separator or not (driver := _DRIVERS.get(scheme.lower())):
        raise ValueError("it must start with postgresql:// or sqlite:///")
    if driver == "sqlite":
        if not rest.startswith("/") or rest in ("/", "/:memory:") or "?" in rest:
            raise ValueError("it must name a file, as sqlite:///file or sqlite:////folder/file")
    else:
        try:
            rest = _with_readable_hosts(rest)
        except ValueError:
            raise ValueError(
                "its host or port cannot be read; percent-encode /, ?, # and @ in a password"
            ) from None
    return f"{driver}://{rest}"


def _with_readable_hosts(rest: str) -> str:
    """SQLAlchemy takes several hosts, or a socket's folder, only in the query."""
    location, _, query = rest.partition("?")
    authority, _, name = location.partition("/")
    user, at, listed = authority.rpartition("@")
    if "@" in user + name + query.partition("#")[2] or "#" in authority:
        raise ValueError
    servers = [urlsplit(f"//{each}") for each in listed.split(",")]
    ports = [str(each.port or "") for each in servers]
    if "," not in listed and "%" not in listed:
        return rest
    hosts = [unquote(_PORT.sub("", each.netloc).strip("[]")) for each in servers]
    moved = {"host": ",".join(hosts)} | ({"port": ",".join(ports)} if any(ports) else {})
    # As in libpq, the query has the last word.
    options = moved | dict(parse_qsl(query))
    if "," not in options.get("port", ","):
        options["port"] = ",".join([options["port"]] * len(options["host"].split(",")))
    return f"{user}{at}/{name}?{urlencode(options)}"
