"""Which file of a site folder is which, and reading one."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from bura_site.faults import Fault, Faults, bad

MAX_PAGES = 20
MAX_LANGUAGES = 20

_TAG = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|[0-9]{3}))?")
_PAGE_NAME = re.compile(r"[a-z][a-z0-9-]{0,39}")
_OWN_PATHS = {"api", "assets", "console", "healthz", "offline", "readyz", "release"}
_LEFT_BY_SYSTEMS = re.compile(r"\..*|.*~|thumbs\.db|desktop\.ini|__macosx|lost\+found|readme.*")
_KNOWN = (
    "a site folder holds only site.toml, logo.svg or logo.png, card-back.svg or card-back.png, "
    "pages such as terms.en.md, and words such as words/en.json"
)


@dataclass
class Files:
    config: Path | None = None
    pictures: dict[str, Path] = field(default_factory=dict)
    """By "logo" or "card-back"."""
    pages: dict[str, dict[str, Path]] = field(default_factory=dict)
    """By name, and then by language."""
    words: dict[str, Path] = field(default_factory=dict)


def language_tag(text: str) -> str | None:
    """As "pt-BR", in whatever case it is written."""
    if not (found := _TAG.fullmatch(text.strip().lower())):
        return None
    language, script, region = found.groups("")
    return "-".join(filter(None, (language, script.title(), region.upper())))


def files_in(folder: Path, faults: Faults) -> Files:
    """Names are read in any case, as Windows reads them."""
    files = Files()
    taken: dict[tuple[str, ...], Path] = {}
    for path, name in _named_paths(folder):
        with faults.gathered():
            role = _role_of(path, name)
            if (other := taken.setdefault(role, path)) != path:
                raise bad(path, f"{other.relative_to(folder)} is there too. Keep one of them")
            match role:
                case ("config",):
                    files.config = path
                case ("picture", picture):
                    files.pictures[picture] = path
                case ("page", page, language):
                    files.pages.setdefault(page, {})[language] = path
                case ("words", language):
                    files.words[language] = path
    if len(files.pages) > MAX_PAGES:
        faults.append(Fault(folder, 0, f"it has more than {MAX_PAGES} pages"))
    if len(files.words) > MAX_LANGUAGES:
        faults.append(Fault(folder, 0, f"it has words in more than {MAX_LANGUAGES} languages"))
    return files


def read_bytes(path: Path, most_kb: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most_kb * 1000 + 1)
    except OSError as error:
        raise bad(path, f"it cannot be read: {error.strerror}") from None
    if len(data) > most_kb * 1000:
        raise bad(path, f"it is larger than {most_kb:,} KB")
    return data


def read_text(path: Path, most_kb: int) -> str:
    """UTF-8, or what Windows calls Unicode, with any line endings."""
    data = read_bytes(path, most_kb)
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise bad(path, "this is not UTF-8. Save the file as UTF-8", line) from None
    return re.sub(r"\r\n?", "\n", text)


def _named_paths(folder: Path) -> list[tuple[Path, str]]:
    """`words/ru.json` is named `words.ru.json`, as it must be in a ConfigMap, which is flat."""

    def entries(parent: Path) -> list[Path]:
        found = sorted(parent.iterdir())
        return [each for each in found if not _LEFT_BY_SYSTEMS.fullmatch(each.name.lower())]

    named = []
    for path in entries(folder):
        if path.is_dir() and path.name.lower() == "words":
            named += [(each, f"words.{each.name.lower()}") for each in entries(path)]
        else:
            named.append((path, path.name.lower()))
    return named


def _role_of(path: Path, name: str) -> tuple[str, ...]:
    match name.split(".") if path.is_file() else ():
        case ["site", "toml"]:
            return ("config",)
        case ["logo" | "card-back" as picture, "svg" | "png"]:
            return ("picture", picture)
        case ["words", language, "json"]:
            return ("words", _language_in(path, language))
        case [page, language, "md"]:
            if page in _OWN_PATHS:
                raise bad(path, f"Bura itself uses /{page}. Give the page another name")
            if not _PAGE_NAME.fullmatch(page):
                raise bad(path, "a page's name is up to 40 Latin letters, digits and hyphens")
            return ("page", page, _language_in(path, language))
        case [page, "md"]:
            raise bad(path, f"a page's name must give its language, as in {page}.en.md")
    raise bad(path, _KNOWN)


def _language_in(path: Path, text: str) -> str:
    if not (tag := language_tag(text)):
        raise bad(path, f"{text!r} is not a language's tag, such as ru or pt-BR")
    return tag
