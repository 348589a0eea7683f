"""The database URLs that operators write, as SQLAlchemy needs them."""

from urllib.parse import urlsplit

_DRIVERS = {
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
    "postgresql+psycopg": "postgresql+psycopg",
    "sqlite": "sqlite",
}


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
            parts = urlsplit(f"//{rest}")
            _ = parts.port
            if parts.netloc.count("@") > 1 or "@" in parts.path + parts.fragment:
                raise ValueError
        except ValueError:
            raise ValueError(
                "its host or port cannot be read; percent-encode /, ?, # and @ in a password"
            ) from None
    return f"{driver}://{rest}"
