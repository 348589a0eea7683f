"""Reading catalogues from their JSON files."""

import json
from collections.abc import Iterator
from pathlib import Path

SHIPPED = Path(__file__).parent
ENGLISH = "en"

Catalogue = dict[str, str]
"""One language's messages, by id."""


class BadCatalogue(ValueError):
    pass


def read_catalogues(folder: Path = SHIPPED) -> dict[str, Catalogue]:
    """By language, from each `LANGUAGE/AREA.json`."""
    catalogues: dict[str, Catalogue] = {}
    for file in sorted(folder.glob("*/*.json")):
        catalogue = catalogues.setdefault(file.parent.name, {})
        try:
            # As tuples of pairs, since a dict would hide a key that is written twice.
            area = json.loads(file.read_text("utf-8-sig"), object_pairs_hook=tuple)
            for text_id, message in _leaves(file.stem, area):
                if text_id in catalogue:
                    raise ValueError(f"{text_id} is there twice")
                catalogue[text_id] = message
        except ValueError as error:
            raise BadCatalogue(f"{file}: {error}") from None
    return catalogues


def _leaves(path: str, node: object) -> Iterator[tuple[str, str]]:
    if isinstance(node, str):
        yield path, node
    elif isinstance(node, tuple):
        for key, child in node:
            yield from _leaves(f"{path}.{key}", child)
    else:
        raise ValueError(f"{path} is neither a string nor an object")
