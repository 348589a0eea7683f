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

STATIC = Path(__file__).parent.with_name("static")

_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".json": "application/json",
    ".webmanifest": "application/manifest+json",
    ".png": "image/png",
    ".webp": "image/webp",
}
_ACCEPTS_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))")


class File:
    def __init__(self, path: str, content: bytes, varies_by: str = "accept-encoding") -> None:
        self.path, self.content = path, content
        self._type = _TYPES[Path(path).suffix]
        self._etag = f'W/"{digest(content)}"'
        is_content_hashed = Path(path).parent.name == "assets"
        self._headers = {
            "cache-control": "max-age=31536000, immutable" if is_content_hashed else "no-cache",
            "etag": self._etag,
            "vary": varies_by,
        }

    @cached_property
    def _gzipped(self) -> bytes:
        return gzip.compress(self.content, mtime=0)

    async def serve(self, request: Request) -> Response:
        if self._etag in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=self._headers)
        if _ACCEPTS_GZIP.search(request.headers.get("accept-encoding", "")):
            headers = self._headers | {"content-encoding": "gzip"}
            return Response(self._gzipped, headers=headers, media_type=self._type)
        return Response(self.content, headers=self._headers, media_type=self._type)


def built_files() -> dict[str, File]:
    """The committed build, by its path from the site's root."""
    paths = (path for path in STATIC.rglob("*") if path.suffix in _TYPES)
    names = {path.relative_to(STATIC).as_posix(): path for path in paths}
    return {name: File(name, path.read_bytes()) for name, path in names.items()}


def asset(name: str, content: bytes) -> File:
    """Under a path that changes with its content, so that a browser keeps it for good."""
    stem, _, suffix = name.rpartition(".")
    return File(f"assets/{stem}-{digest(content)[:10]}.{suffix}", content)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]
