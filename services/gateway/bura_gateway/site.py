"""The web table's files, held in memory. No request ever names a path on the disk."""

import gzip
import hashlib
import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from bura_gateway.replies import Reply

STATIC = Path(__file__).with_name("static")

_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
}
_ACCEPTS_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))")


class File:
    def __init__(self, path: Path) -> None:
        self._content = path.read_bytes()
        self._etag = f'W/"{hashlib.sha256(self._content).hexdigest()[:20]}"'
        is_content_hashed = path.parent.name == "assets"
        self._headers = {
            "content-type": _TYPES[path.suffix],
            "cache-control": "max-age=31536000, immutable" if is_content_hashed else "no-cache",
            "etag": self._etag,
            "vary": "accept-encoding",
        }

    @cached_property
    def _gzipped(self) -> bytes:
        return gzip.compress(self._content, mtime=0)

    def reply(self, request_headers: Mapping[str, str]) -> Reply:
        if self._etag in request_headers.get("if-none-match", ""):
            return Reply(304, self._headers)
        if _ACCEPTS_GZIP.search(request_headers.get("accept-encoding", "")):
            return Reply(200, self._headers | {"content-encoding": "gzip"}, self._gzipped)
        return Reply(200, self._headers, self._content)


def load_site() -> dict[str, File]:
    """By the path that each is served at."""
    files = {
        f"/{path.relative_to(STATIC).as_posix()}": File(path)
        for path in STATIC.rglob("*")
        if path.suffix in _TYPES
    }
    return files | {"/": files["/index.html"]}
