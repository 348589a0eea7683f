"""A host's logo and card back. Only their pixels are served, so no script in one can run."""

import io
from pathlib import Path
from xml.parsers import expat

import resvg_py
from PIL import Image, ImageOps

from bura_site.faults import bad
from bura_site.files import read_bytes, read_text

MAX_KB = 2000
MAX_SIDE = 4096
DRAWN_SIDE = 512

_CARD = (300, 420)
_SHARE_OF_AN_ICON = 0.66
"""A phone may cut an icon down to a circle."""


def read_picture(path: Path) -> Image.Image:
    picture = _read_svg(path) if path.suffix.lower() == ".svg" else _read_png(path)
    if not picture.getbbox():
        raise bad(path, "the picture is blank")
    return picture


def drawn(svg: str) -> Image.Image:
    png = resvg_py.svg_to_bytes(
        svg_string=svg, width=DRAWN_SIDE, height=DRAWN_SIDE, dpi=96, skip_system_fonts=True
    )
    return Image.open(io.BytesIO(bytes(png))).convert("RGBA")


def top_bar_logo(logo: Image.Image) -> bytes:
    return _encoded(ImageOps.contain(logo, (288, 96)), "WEBP")


def tab_icon(logo: Image.Image) -> bytes:
    return _encoded(ImageOps.pad(logo, (64, 64)), "PNG")


def app_icon(logo: Image.Image, side: int, background: str) -> bytes:
    inner = ImageOps.contain(logo, (round(side * _SHARE_OF_AN_ICON),) * 2)
    icon = Image.new("RGB", (side, side), background)
    icon.paste(inner, ((side - inner.width) // 2, (side - inner.height) // 2), inner)
    return _encoded(icon, "PNG")


def card_back(picture: Image.Image) -> bytes:
    return _encoded(ImageOps.fit(picture, _CARD), "WEBP")


def _encoded(picture: Image.Image, kind: str) -> bytes:
    picture.save(file := io.BytesIO(), kind, quality=90)
    return file.getvalue()


def _read_png(path: Path) -> Image.Image:
    too_large = bad(path, f"the picture is more than {MAX_SIDE:,} pixels wide or high")
    try:
        picture = Image.open(io.BytesIO(read_bytes(path, MAX_KB)), formats=["PNG"])
        if max(picture.size) > MAX_SIDE:
            raise too_large
        return _in_proportion(path, picture.convert("RGBA"))
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError):
        raise bad(path, "this is not a whole PNG picture. Export it again as PNG") from None


def _read_svg(path: Path) -> Image.Image:
    svg = read_text(path, MAX_KB)
    parser = expat.ParserCreate()

    def refuse_what_would_be_left_out(tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        links = [value for name, value in attributes.items() if name.rpartition(":")[2] == "href"]
        if tag == "text":
            problem = "the server has no fonts. Convert the text to outlines, or export a PNG"
            raise bad(path, problem, parser.CurrentLineNumber)
        if tag != "a" and not all(link.startswith(("#", "data:")) for link in links):
            problem = "it uses another file. Embed that, or export a PNG"
            raise bad(path, problem, parser.CurrentLineNumber)

    parser.StartElementHandler = refuse_what_would_be_left_out
    try:
        parser.Parse(svg, True)
        return _in_proportion(path, drawn(svg))
    except expat.ExpatError as error:
        raise bad(path, f"this is not SVG: {expat.ErrorString(error.code)}", error.lineno) from None
    except ValueError as error:
        raise bad(path, f"this SVG cannot be drawn: {error}") from None


def _in_proportion(path: Path, picture: Image.Image) -> Image.Image:
    if max(picture.size) > 10 * min(picture.size):
        raise bad(path, "one side of the picture is more than 10 times the other")
    return picture
