"""Converts a model file of version 0.1.0: python -m bura_coach.convert_model OLD.npz NEW.npz"""

import argparse
import sys
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from bura_coach.engine.kernel import network
from bura_coach.engine.kernel.features.view import FIRST_MOVE_ROW
from bura_coach.engine.kernel.jit import Floats
from bura_coach.engine.networks import model
from bura_coach.engine.networks.weights import Calibration, Layers, Weights
from bura_rules.variants import VARIANTS

_NAMES = ("moves", "critic", "view_value")
_FEATURES, _SECOND_WIDTH = 1088, 32
_SHAPE = (3, _FEATURES + _SECOND_WIDTH + 2, 64)
_VIEW_ROWS, _MOVE_ROWS = 232, 580
_CRITIC_ROWS, _CRITIC_ROWS_A_SEAT = 257, 207
_ADVANTAGE_PER_LOGIT = 0.004  # It had no advantage head, but its logits were roughly in proportion.
_CALIBRATION = Calibration(value_error=0.5)  # Its view network was poor.


def read_format_1(path: Path) -> dict[str, Weights]:
    """Raises `OSError` or `ValueError` for any other file."""
    try:
        with np.load(path) as stored:
            if "format" in stored:
                raise ValueError("It is from a later version than 0.1.0, and needs no converting.")
            return {name: _converted(stored[name], name) for name in VARIANTS}
    except (KeyError, TypeError, BadZipFile, EOFError) as error:
        raise ValueError(f"It is not a model file ({error}).") from None


def _converted(stored: Floats, variant: str) -> Weights:
    """Its features are the first of today's."""
    if stored.shape != _SHAPE:
        raise ValueError("It is not a model file.")
    moves, critic, view = (_without_features(*pair) for pair in zip(_NAMES, stored, strict=True))
    for layers, rows in ((moves, stored[0]), (view, stored[2])):
        layers.first[:_VIEW_ROWS] = rows[:_VIEW_ROWS]
        layers.first[FIRST_MOVE_ROW:][:_MOVE_ROWS] = rows[_VIEW_ROWS:][:_MOVE_ROWS]
    used = _CRITIC_ROWS + _CRITIC_ROWS_A_SEAT * VARIANTS[variant].seats
    critic.first[:used] = stored[1, :used]
    moves.heads[:, network.ADVANTAGE] = _ADVANTAGE_PER_LOGIT * moves.heads[:, network.POLICY]
    networks = {
        "moves": moves,
        "critic": critic,
        "view_value": view,
        "calls": Layers.zeros("calls"),
    }
    return Weights(networks, _CALIBRATION)


def _without_features(name: str, rows: Floats) -> Layers:
    layers, units = Layers.zeros(name), slice(_SECOND_WIDTH)
    biases_and_first_head, second_head_and_biases = rows[-2:]
    layers.second[:, units] = rows[_FEATURES:-2].T
    layers.second_biases[units] = biases_and_first_head[units]
    layers.heads[units, 0] = biases_and_first_head[_SECOND_WIDTH:]
    layers.heads[units, 1] = second_head_and_biases[units]
    layers.head_biases[:2] = second_head_and_biases[_SECOND_WIDTH:][:2]
    return layers


def main() -> None:
    parser = argparse.ArgumentParser("python -m bura_coach.convert_model")
    parser.add_argument("old", type=Path, help="a model file of version 0.1.0")
    parser.add_argument("new", type=Path, help="where to write it, as NAME.npz")
    given = parser.parse_args()
    if given.new.suffix != ".npz" or given.new.exists():
        parser.error(f"{given.new} must end in .npz, and not exist yet.")
    try:
        # Half precision would round the advantages, which are derived here.
        model.write(read_format_1(given.old), given.new, np.float32)
    except (OSError, ValueError) as error:
        sys.exit(f"Cannot convert {given.old}: {error}")
    print(f"The converted model is {given.new}.")


if __name__ == "__main__":
    main()
