"""bura site"""

import csv
import io
import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import bura_site
from bura_cli.failure import Failure
from bura_site.faults import BadSite
from bura_site.files import language_tag
from bura_site.places import place_of
from bura_site.site import Site, read_site
from bura_words.catalogues import ENGLISH

_STARTER = Path(bura_site.__file__).with_name("starter")

command = typer.Typer(no_args_is_help=True)


class Format(StrEnum):
    CSV = "csv"
    JSON = "json"


@command.command()
def init(folder: Annotated[Path, typer.Argument(help="A new or empty folder.")]) -> None:
    """Write a starter site folder, with comments."""
    folder.mkdir(parents=True, exist_ok=True)
    if any(not each.name.startswith(".") for each in folder.iterdir()):
        raise Failure(f"{folder} is not empty. Name a new folder, or an empty one.")
    for source in filter(Path.is_file, _STARTER.rglob("*")):
        copy = folder / source.relative_to(_STARTER)
        copy.parent.mkdir(exist_ok=True)
        copy.write_bytes(source.read_bytes())
    print(f"Wrote a starter in {folder}. Edit it, and then run: bura up --site-dir {folder}")


@command.command()
def check(folder: Annotated[Path, typer.Argument(help="The site folder.")]) -> None:
    """Check a site folder as the gateway does at start, and say what it gives."""
    site = _read(folder)
    config, english = site.config, site.catalogues[ENGLISH]
    match, language = config.match, config.default_language
    terms = [match.variant, f"to {match.target}", *["sukhoi"][: match.sukhoi], *match.house]
    print(f"Name: {site.name(language)}")
    print(f"Description: {site.description(language)}")
    print(f"Logo: {'yours' if site.logo else 'ours'}")
    print(f"Card back: {'yours' if site.card_back else 'ours'}")
    shades = config.colours.shades
    print(f"Felt: {shades.get('--felt', 'ours')}\nAccent: {shades.get('--gold', 'ours')}")
    print(f"A first visit's match: {', '.join(terms)}")
    for name, versions in site.pages.items():
        titles = (f"{page.title} ({each})" for each, page in versions.items())
        print(f"Page /{name}: {', '.join(titles)}")
    print(f"Terms to accept: {f'version {site.terms_version}' if site.terms_version else 'none'}")
    for each in site.languages:
        facts = [f"{len(site.own_words.get(each, ())):,} of {len(english):,} texts are yours"]
        if lacking := len(english.keys() - site.catalogues[each]):
            facts.append(f"{lacking:,} will be in English")
        print(f"Language {each}{' (the default)' if each == language else ''}: {', '.join(facts)}")


@command.command()
def words(
    language: Annotated[str, typer.Argument(help="A tag such as ru. It may be a new language.")],
    site_dir: Annotated[
        Path | None, typer.Option(envvar="BURA_SITE_DIR", help="Include this folder's words.")
    ] = None,
    form: Annotated[
        Format,
        typer.Option("--format", help="csv for a reviewer, or json to start words/LANG.json."),
    ] = Format.CSV,
    output: Annotated[Path | None, typer.Option(help="A new file. Default: print it.")] = None,
) -> None:
    """Export a language's texts, each with its English and where it appears."""
    if not (tag := language_tag(language)):
        raise Failure(f"{language!r} is not a language's tag, such as ru or pt-BR.")
    catalogues = _read(site_dir).catalogues
    english = catalogues[ENGLISH]
    texts = catalogues.get(tag) or catalogues.get(tag.partition("-")[0], {})
    if form is Format.JSON:
        data = (json.dumps(english | texts, ensure_ascii=False, indent=2) + "\n").encode()
    else:
        sheet = csv.writer(rows := io.StringIO())
        sheet.writerow(["id", "where", "English", tag])
        sheet.writerows([id_, place_of(id_), english[id_], texts.get(id_, "")] for id_ in english)
        data = rows.getvalue().encode("utf-8-sig")  # Or Excel reads it in the system's code page.
    if output:
        with output.open("xb") as file:
            file.write(data)
    else:
        sys.stdout.buffer.write(data)


def _read(folder: Path | None) -> Site:
    try:
        return read_site(folder)
    except BadSite as error:
        sys.exit(str(error))
