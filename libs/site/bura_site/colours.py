"""The page's shades of a host's two colours, and whether its text can be read on them."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from coloraide import Color

LEAST_CONTRAST = 4.5
"""WCAG's level AA, for text."""

# As in the table's stylesheets.
_DIMMEST_TEXT_ON_FELT = "#cfe3d5"
_LIGHTEST_PANEL = "#3a2d27"
_LIGHTEST_FELT = 0.53
"""In OKLCH: the middle of our own table."""
_LEAST_CONTRAST_WITH_FELT = 3
"""For outlines and large figures."""


def felt_shades(written: str) -> dict[str, str]:
    """By CSS property. Raises `ValueError`."""
    felt = _colour(written)
    _require(felt, _colour(_DIMMEST_TEXT_ON_FELT), "the text on it", "darker")
    return {
        "--felt": _hex(felt),
        "--felt-light": _lightened(felt, 0.1),
        "--felt-dark": _lightened(felt, -0.08),
        "--plate": _hex(felt.mix("black", 0.45, space="oklab")),
        "--chosen": _lightened(felt, 0.04),
    }


def accent_shades(written: str) -> dict[str, str]:
    """By CSS property. Raises `ValueError`."""
    accent = _colour(written)
    # The dark text on an accented button is darker than any panel, so it is readable too.
    _require(accent, _colour(_LIGHTEST_PANEL), "the page behind it", "lighter")
    pale = accent.mix("white", 0.45, space="oklab")
    return {"--gold": _hex(accent), "--gold-light": _hex(pale)}


def check_together(felt: str, accent: str) -> None:
    advice = "darker felt or a lighter accent"
    _require(_colour(accent), _colour(felt), "the felt", advice, _LEAST_CONTRAST_WITH_FELT)


def _colour(written: str) -> "Color":
    from coloraide import Color  # Slow to import, and most gateways have no colours to check.

    try:
        colour = Color(written.strip()).convert("srgb").fit()
    except ValueError:
        raise ValueError(f'{written!r} is not a colour, such as "#1a5e42"') from None
    if colour.alpha() < 1:
        raise ValueError(f"{written!r} is partly transparent")
    return colour


def _require(
    colour: "Color", other: "Color", what: str, advice: str, least: float = LEAST_CONTRAST
) -> None:
    if (contrast := colour.contrast(other)) < least:
        raise ValueError(
            f"{_hex(colour)} would be unreadable: its contrast with {what} is "
            f"{int(contrast * 10) / 10} to 1, and must be {least}. "
            f"Choose a {advice}{'' if ' ' in advice else ' one'}"
        )


def _lightened(colour: "Color", by: float) -> str:
    shade = colour.convert("oklch")
    return _hex(shade.set("lightness", min(max(0, shade["lightness"] + by), _LIGHTEST_FELT)))


def _hex(colour: "Color") -> str:
    return colour.convert("srgb").to_string(hex=True)
