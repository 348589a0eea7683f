"""A host's pages, from Markdown to HTML. HTML in them stays text."""

from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

from bura_site.faults import BadSite, Fault, bad
from bura_site.files import read_text

MAX_KB = 200
MAX_TITLE = 60

_MARKDOWN = MarkdownIt("js-default")


class Page(NamedTuple):
    title: str
    html: str


def read_page(path: Path) -> Page:
    tokens = _MARKDOWN.parse(read_text(path, MAX_KB))
    if not tokens or tokens[0].tag != "h1":
        line = tokens[0].map[0] + 1 if tokens and tokens[0].map else 1
        raise bad(path, 'a page starts with its title, as in "# Terms of use"', line)
    title = "".join(each.content for each in tokens[1].children or ()).strip()
    if not 0 < len(title) <= MAX_TITLE:
        line = (tokens[0].map or [0])[0] + 1
        raise bad(path, f"a title has 1 to {MAX_TITLE} characters, to fit in the footer", line)
    faults = []
    for token in tokens:
        # The content security policy allows no style attribute, by which a column is aligned.
        if alignment := token.attrs.pop("style", None):
            token.attrs["class"] = str(alignment).removeprefix("text-align:")
        line = (token.map or [0])[0] + 1
        for child in token.children or ():
            line += child.type in ("softbreak", "hardbreak")
            if child.type == "image":
                faults.append(Fault(path, line, "a page cannot show a picture. Link to it"))
    if faults:
        raise BadSite(faults)
    return Page(title, _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))
