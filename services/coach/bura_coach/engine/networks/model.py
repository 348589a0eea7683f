"""The model's file: for each variant, the weights of its networks and their measured errors."""

import shlex
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from bura_coach.engine.kernel.network import Networks
from bura_coach.engine.networks.weights import Calibration, Layers, Weights, packed
from bura_rules.variants import VARIANTS

SHIPPED = Path(__file__).with_name("model.npz")
FORMAT = 2
_UNUSED = 3
"""The place in a stored calibration of a figure that nothing reads."""


class VariantModel(NamedTuple):
    networks: Networks
    calibration: Calibration
    has_learned_calls: bool

    @classmethod
    def of(cls, weights: Weights) -> "VariantModel":
        networks = Networks(*(packed(weights.networks[name]) for name in Networks._fields))
        return cls(networks, weights.calibration, bool(weights.networks["calls"].heads.any()))


Model = dict[str, VariantModel]


@cache
def load(path: Path = SHIPPED) -> Model:
    return {variant: VariantModel.of(weights) for variant, weights in read(path).items()}


def read(path: Path) -> dict[str, Weights]:
    """Raises `OSError` or `ValueError` for a file that is not a model."""
    try:
        with np.load(path) as stored:
            if "format" not in stored and set(stored) >= VARIANTS.keys():
                raise ValueError(f"It is from version 0.1.0. Convert it with: {_converting(path)}")
            if stored["format"] != FORMAT:
                raise ValueError(f"It has format {stored['format']}, from a later release.")
            return {name: _weights_in(stored, name) for name in VARIANTS}
    except (KeyError, IndexError, TypeError, BadZipFile, EOFError) as error:
        raise ValueError(f"It is not a model file ({error}).") from None


def write(
    model: Mapping[str, Weights], path: Path, precision: type[np.floating] = np.float16
) -> None:
    arrays: dict[str, Any] = {"format": FORMAT}
    for variant, weights in model.items():
        arrays[f"{variant}/calibration"] = np.insert(np.array(weights.calibration), _UNUSED, 1)
        for network, layers in weights.networks.items():
            for layer, values in layers._asdict().items():
                arrays[f"{variant}/{network}/{layer}"] = values.astype(precision)
    np.savez_compressed(path, allow_pickle=False, **arrays)


def _converting(path: Path) -> str:
    """By this very interpreter, which pipx or uv may keep off the path."""
    files = str(path), str(path.with_name(f"{path.stem}-converted.npz"))
    return shlex.join([sys.executable, "-m", "bura_coach.convert_model", *files])


def _weights_in(stored: Mapping[str, Any], variant: str) -> Weights:
    networks = {
        network: Layers(
            *(stored[f"{variant}/{network}/{layer}"].astype(np.float32) for layer in Layers._fields)
        ).checked(network)
        for network in Networks._fields
    }
    calibration = np.delete(stored[f"{variant}/calibration"], _UNUSED)
    return Weights(networks, Calibration(*calibration.tolist()))
