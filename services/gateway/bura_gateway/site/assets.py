"""The files that are made from a site folder: its pictures, colours and words."""

import json

from bura_gateway.site.files import STATIC, File, asset
from bura_site import pictures
from bura_site.config import FELT
from bura_site.site import Site
from bura_words.catalogues import ENGLISH

ICON_SIDES = (192, 512)

_SAID_BY_SERVERS = ("coach.", "comparisons.", "documents.", "lessons.", "puzzles.")


class Assets:
    def __init__(self, site: Site) -> None:
        self.files: list[File] = []
        shades = site.config.colours.shades
        logo = site.logo or pictures.drawn((STATIC / "icon.svg").read_text())
        felt = shades.get("--felt", FELT)
        self.app_icons = {
            side: self._add(f"icon-{side}.png", pictures.app_icon(logo, side, felt))
            for side in ICON_SIDES
        }
        self.tab_icon = "icon.svg"
        self.logo = self.card_back = self.colours = None
        if site.logo:
            self.tab_icon = self._add("icon.png", pictures.tab_icon(site.logo))
            self.logo = self._add("logo.webp", pictures.top_bar_logo(site.logo))
        if site.card_back:
            self.card_back = self._add("card-back.webp", pictures.card_back(site.card_back))
        if shades:
            # `html:root` outranks the table's own `:root`, wherever that stylesheet comes.
            rules = "".join(f"{name}:{shade};" for name, shade in shades.items())
            self.colours = self._add("colours.css", f"html:root{{{rules}}}".encode())
        self.words = {each: self._add_words(site, each) for each in {ENGLISH, *site.languages}}

    def _add_words(self, site: Site, language: str) -> str | None:
        """The table's script has English, and needs only what the host has changed in it."""
        known = (
            site.own_words.get(ENGLISH, {}) if language == ENGLISH else site.catalogues[language]
        )
        texts = {id_: text for id_, text in known.items() if not id_.startswith(_SAID_BY_SERVERS)}
        content = json.dumps(texts, ensure_ascii=False, separators=(",", ":")).encode()
        return self._add(f"words-{language}.json", content) if texts else None

    def _add(self, name: str, content: bytes) -> str:
        self.files.append(file := asset(name, content))
        return file.path
