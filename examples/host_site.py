"""A host's own site: it shows the web table in a frame, signed in, and shows each result.

BACKEND_TOKEN=... python host_site.py [PORT] [TABLE_URL] [HOST:PORT]

Bura's BURA_FRAME_ANCESTORS must list this site, by default http://localhost:8000.
"""

import os
import secrets
import sys
from html import escape
from pathlib import Path
from string import Template

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

import bura_client

PAGE = Template(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))


def build_site(table_url: str, server: str, backend_token: str) -> Starlette:
    async def home(request: Request) -> Response:
        response = HTMLResponse(PAGE.substitute(table_url=escape(table_url)))
        if "user" not in request.cookies:  # A real site has a sign-in of its own here.
            response.set_cookie("user", secrets.token_hex(16), httponly=True)
        return response

    async def table(request: Request) -> Response:
        if not (user_id := request.cookies.get("user")):
            return PlainTextResponse("Sign in first.", 401)
        async with bura_client.connect(server) as client:
            link = await client.sign_in_link(backend_token, table_url, user_id, name="Member")
        return RedirectResponse(link, 303, {"cache-control": "no-store"})

    return Starlette(routes=[Route("/", home), Route("/table", table)])


def main(
    port: str = "8000", table_url: str = "http://127.0.0.1:8080", server: str = "localhost:50051"
) -> None:
    uvicorn.run(build_site(table_url, server, os.environ["BACKEND_TOKEN"]), port=int(port))


main(*sys.argv[1:])
