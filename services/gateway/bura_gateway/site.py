"""The web table's files, held in memory. No request ever names a path on the disk.

Starlette's `StaticFiles` tags a file by its time and size, which two releases' images can share,
and its gzip middleware would compress the script anew for every visitor.
"""

import gzip
import hashlib
import re
from functools import cached_property
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

STATIC = Path(__file__).with_name("static")

_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
}
_ACCEPTS_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))")


class File:
    def __init__(self, path: Path) -> None:
        self._content = path.read_bytes()
        self._type = _TYPES[path.suffix]
        self._etag = f'W/"{hashlib.sha256(self._content).hexdigest()[:20]}"'
        is_content_hashed = path.parent.name == "assets"
        self._headers = {
            "cache-control": "max-age=31536000, immutable" if is_content_hashed else "no-cache",
            "etag": self._etag,
            "vary": "accept-encoding",
        }

    @cached_property
    def _gzipped(self) -> bytes:
        return gzip.compress(self._content, mtime=0)

    async def serve(self, request: Request) -> Response:
        if self._etag in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=self._headers)
        if _ACCEPTS_GZIP.search(request.headers.get("accept-encoding", "")):
            headers = self._headers | {"content-encoding": "gzip"}
            return Response(self._gzipped, headers=headers, media_type=self._type)
        return Response(self._content, headers=self._headers, media_type=self._type)


def site_routes(has_console: bool) -> list[Route]:
    files = {
        f"/{path.relative_to(STATIC).as_posix()}": File(path)
        for path in STATIC.rglob("*")
        if path.suffix in _TYPES
    }
    files["/"] = files["/index.html"]
    if console := files.pop("/console.html", None):
        files["/console"] = console
    shown = (path for path in files if has_console or not path.startswith("/console"))
    return [Route(path, files[path].serve) for path in shown]
