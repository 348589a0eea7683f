"""Keeps the web table's sign-in in a cookie, since Safari erases what a script has stored.

The value is opaque here, and signs no call in: it is only handed back to the page. Beside it goes a
receipt, a digest of it that script can see. The value counts only with its receipt, so a page that
is offline can still void it, and under TLS no other host of the domain can plant one.
"""

import hashlib
import re
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from bura_gateway.relay import PREFIX

_SECONDS = 400 * 86_400
"""The most that browsers allow."""
_BEARER = re.compile(r"Bearer ([A-Za-z0-9%._~!'()*-]{1,2048})")
_ORIGIN = re.compile(r"(?P<scheme>https?)://(?P<host>[^/]+?(:(?P<port>[0-9]{1,5}))?)")


class _Cookies(NamedTuple):
    """Browsers share a host's cookies among its ports, so each name has the page's port."""

    is_secure: bool
    port: str

    @property
    def sign_in(self) -> str:
        return f"{'__Secure-' if self.is_secure else ''}bura-sign-in{self.port}"

    @property
    def receipt(self) -> str:
        return f"{'__Host-' if self.is_secure else ''}bura-receipt{self.port}"

    def read(self, request: Request) -> str:
        """`request.cookies` has only one of the cookies that share a name."""
        header = ";".join(request.headers.getlist("cookie"))
        sent = [each.strip().partition("=")[::2] for each in header.split(";")]
        for name, value in sent:
            if name == self.sign_in and (self.receipt, _digest(value)) in sent:
                return value
        return ""

    def writing(self, value: str) -> Response:
        """An empty value deletes them."""
        shared = f"Max-Age={_SECONDS if value else 0}; SameSite=Lax"
        if self.is_secure:
            shared += "; Secure"
        response = _answer(204)
        # With no Path it goes only to this route's folder, wherever a proxy has mounted the site.
        response.headers.append("set-cookie", f"{self.sign_in}={value}; {shared}; HttpOnly")
        receipt = value and _digest(value)
        response.headers.append("set-cookie", f"{self.receipt}={receipt}; {shared}; Path=/")
        return response


async def _serve(request: Request) -> Response:
    if not (cookies := _cookies_of_own_page(request)):
        return _answer(403, "Only the web table's own page may use its cookie.\n")
    if request.method == "POST":
        return _answer(200, cookies.read(request))
    if request.method == "DELETE":
        return cookies.writing("")
    if not (bearer := _BEARER.fullmatch(request.headers.get("authorization", ""))):
        return _answer(
            400, 'Send "authorization: Bearer" and up to 2,048 URL-encoded characters.\n'
        )
    return cookies.writing(bearer[1])


def _cookies_of_own_page(request: Request) -> _Cookies | None:
    """BURA_ALLOWED_ORIGINS has no say. The origin tells of TLS even if a proxy has ended it."""
    if not (origin := _ORIGIN.fullmatch(request.headers.get("origin", "").lower())):
        return None
    if site := request.headers.get("sec-fetch-site"):  # Sent only over TLS, and to loopback.
        is_own = site == "same-origin"
    else:
        is_own = origin["host"] == request.headers.get("host", "").lower()
    return _Cookies(origin["scheme"] == "https", origin["port"] or "") if is_own else None


def _digest(value: str) -> str:
    return hashlib.sha256(value.encode()).hexdigest()[:32]


def _answer(status: int, text: str = "") -> Response:
    return PlainTextResponse(text, status, {"cache-control": "no-store"})


# Not GET, which a link on another site could send, and which carries no Origin.
SIGN_IN_COOKIE = Route(f"{PREFIX}/cookie/sign-in", _serve, methods=["PUT", "POST", "DELETE"])
