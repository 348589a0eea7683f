"""Telling a review by this coach from one by another."""

import hashlib
from functools import cache
from pathlib import Path


@cache
def coach_version() -> str:
    """A digest of the engine's code and models, so that nobody has to remember to raise it."""
    engine, digest = Path(__file__).parents[1], hashlib.sha256()
    for path in sorted(engine.rglob("*")):
        if path.suffix in (".py", ".npz", ".json") and "__pycache__" not in path.parts:
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
