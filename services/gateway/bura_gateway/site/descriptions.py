"""The site as JSON: for the table's script, and for a phone that installs it."""

from bura.v1.game_pb2 import Variant
from bura_gateway.site.assets import Assets
from bura_site.site import Site
from bura_site.words import LANGUAGE_NAME
from bura_words.catalogues import ENGLISH

NIGHT = "#1b1412"
"""The page's background."""


def for_the_table(site: Site, assets: Assets) -> dict[str, object]:
    """`Site` in clients/web/src/site.ts."""
    config, match = site.config, site.config.match
    return {
        "defaultLanguage": config.default_language,
        "languages": [_language(site, assets, each) for each in site.languages],
        "englishWords": assets.words[ENGLISH],
        "logo": assets.logo,
        "cardBack": assets.card_back,
        "contact": config.contact_link or None,
        "termsVersion": site.terms_version,
        "match": {
            "variant": Variant.Value(f"VARIANT_{match.variant.upper().replace('-', '_')}"),
            "target": match.target,
            "sukhoi": match.sukhoi,
            "house": match.house,
        },
    }


def manifest(site: Site, assets: Assets) -> dict[str, object]:
    language = site.config.default_language
    return {
        "name": site.name(language),
        "description": site.description(language),
        "lang": language,
        "start_url": "./",
        "display": "standalone",
        "background_color": NIGHT,
        "theme_color": NIGHT,
        "categories": ["games"],
        "icons": [
            {"src": path, "sizes": f"{side}x{side}", "type": "image/png", "purpose": purpose}
            for side, path in assets.app_icons.items()
            for purpose in ("any", "maskable")
        ],
    }


def page_titles(site: Site, language: str) -> dict[str, str]:
    return {name: site.nearest(each, language)[1].title for name, each in site.pages.items()}


def _language(site: Site, assets: Assets, code: str) -> dict[str, object]:
    return {
        "code": code,
        "name": site.say(LANGUAGE_NAME, code),
        "words": assets.words[code],
        "siteName": site.name(code),
        "pages": page_titles(site, code),
    }
