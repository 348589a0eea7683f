"""The learned model's file: for each variant, the weights of three networks."""

from functools import cache
from pathlib import Path

import numpy as np

from bura_coach.engine.kernel.jit import Floats

SHIPPED = Path(__file__).with_name("model.npz")

Model = dict[str, Floats]


@cache
def load(path: Path = SHIPPED) -> Model:
    with np.load(path) as stored:
        return {variant: stored[variant].astype(np.float32) for variant in stored.files}


def save(model: Model, path: Path) -> None:
    halved = {variant: weights.astype(np.float16) for variant, weights in model.items()}
    np.savez_compressed(path, allow_pickle=False, **halved)
