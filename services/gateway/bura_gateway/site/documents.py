"""The HTML: the table's page with the site's head, the host's pages, and the offline page."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import Response

from bura_gateway.site.assets import Assets
from bura_gateway.site.descriptions import for_the_table, page_titles
from bura_gateway.site.files import File, digest
from bura_site.site import Site

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_SITES_PART = re.compile(r"(?<=<!-- site -->).*(?=<!-- /site -->)", re.DOTALL)
_HOST = re.compile(r"[\w.:\[\]-]{1,260}", re.ASCII)
_BY_LANGUAGE = "accept-encoding, accept-language"
_MOST_LANGUAGES_ASKED = 20
_ADDRESSES_KEPT = 16


class Documents:
    def __init__(self, site: Site, assets: Assets, built: Mapping[str, File]) -> None:
        self._site, self._assets = site, assets
        self._built_page = built["index.html"].content.decode()
        described = for_the_table(site, assets)
        self.release = digest(json.dumps([self._built_page, described, assets.colours]).encode())
        """It changes with the table's build, and with what the table takes from the site folder."""
        self._described = json.dumps(described | {"release": self.release}, ensure_ascii=False)
        self._table_at = lru_cache(_ADDRESSES_KEPT)(self._render_table)
        self._pages = {
            (name, language): self._render_page(name, language)
            for name in site.pages
            for language in site.languages
        }
        self._offline = {each: self._render("offline.html", each) for each in site.languages}

    async def table(self, request: Request) -> Response:
        return await self._table_at(self._site.config.address or _origin_of(request)).serve(request)

    async def page(self, request: Request) -> Response:
        name = request.scope["path"].removeprefix("/")
        return await self._pages[name, self._language_for(request)].serve(request)

    async def offline(self, request: Request) -> Response:
        return await self._offline[self._language_for(request)].serve(request)

    def _render_table(self, address: str) -> File:
        language = self._site.config.default_language
        head = self._render("head.html", language, address=address, described=self._described)
        page = _SITES_PART.sub(lambda _: head.content.decode(), self._built_page)
        page = page.replace('<html lang="en">', f'<html lang="{language}">', 1)
        return File("index.html", page.encode())

    def _render_page(self, name: str, language: str) -> File:
        written_in, page = self._site.nearest(self._site.pages[name], language)
        titles = page_titles(self._site, language)
        return self._render("page.html", language, page=page, written_in=written_in, titles=titles)

    def _render(self, template: str, language: str, **values: object) -> File:
        html = _TEMPLATES.get_template(template).render(
            values, site=self._site, assets=self._assets, language=language
        )
        return File(template, html.encode(), _BY_LANGUAGE)

    def _language_for(self, request: Request) -> str:
        """The one in the link, or else the browser's. Browsers list theirs with the best first."""
        asked = request.headers.get("accept-language", "").split(",")[:_MOST_LANGUAGES_ASKED]
        offered = {each.lower(): each for each in self._site.languages}
        for entry in (request.query_params.get("language", ""), *asked):
            tag = entry.partition(";")[0].strip().lower()
            if found := offered.get(tag) or offered.get(tag.partition("-")[0]):
                return found
        return self._site.config.default_language


def _origin_of(request: Request) -> str:
    """Only for the preview's picture, and only in the answer to whoever sent these headers."""
    host = request.headers.get("host", "")
    is_secure = "https" in (request.scope["scheme"], request.headers.get("x-forwarded-proto"))
    return f"{'https' if is_secure else 'http'}://{host}" if _HOST.fullmatch(host) else ""
