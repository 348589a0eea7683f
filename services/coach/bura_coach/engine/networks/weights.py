"""A variant's weights, as files and training hold them, and packed for the kernel."""

from typing import NamedTuple

import numpy as np

from bura_coach.engine.kernel import calls, network
from bura_coach.engine.kernel.features import critic, view
from bura_coach.engine.kernel.jit import Floats
from bura_coach.engine.kernel.network import MOST_BLOCKS, MOST_HEADS
from bura_coach.engine.kernel.vectors import LANES

FEATURE_ROWS = {
    "moves": view.ROWS,
    "critic": critic.ROWS,
    "view_value": view.ROWS,
    "calls": calls.ROWS,
}
_CACHE_LINE = 64


class Layers(NamedTuple):
    """One network. Each matrix has a row for each of its inputs."""

    first: Floats
    second: Floats
    second_biases: Floats
    heads: Floats
    head_biases: Floats

    @classmethod
    def zeros(cls, name: str, width: int = LANES) -> "Layers":
        shapes = (FEATURE_ROWS[name], width), (width, LANES), LANES, (LANES, MOST_HEADS), MOST_HEADS
        return cls(*(np.zeros(shape, np.float32) for shape in shapes))

    def checked(self, name: str) -> "Layers":
        """The kernel reads these unchecked."""
        width = len(self.second)
        fits = width in range(LANES, LANES * MOST_BLOCKS + 1, LANES)
        if not fits or [a.shape for a in self] != [a.shape for a in Layers.zeros(name, width)]:
            raise ValueError(f"Its {name} network has the wrong shape.")
        return self


class Calibration(NamedTuple):
    """Measured after training, by tools/training/calibrate.py."""

    slope: float = 1
    """What the log-odds of a chance are multiplied by, to hold among players of mixed levels."""
    value_error: float = 0.03
    """How far the view network's chance is from a deep search's, near an even chance."""
    advantage_error: float = 0.015
    """The same for the gap between two good moves."""
    final_slope: float = 1
    """As `slope`, but for the chance as it is given: after the search, and with the calls read."""
    final_offset: float = 0
    """Added to those log-odds wherever the calls are read."""


NO_PRIOR = Calibration(value_error=10, advantage_error=10)


class Weights(NamedTuple):
    networks: dict[str, Layers]
    calibration: Calibration = Calibration()


def packed(layers: Layers) -> Floats:
    first_feature = network.SECOND_WEIGHTS + len(layers.second)
    size = first_feature * LANES + layers.first.size
    memory = np.zeros(size + _CACHE_LINE, np.float32)
    start = -memory.ctypes.data % _CACHE_LINE // memory.itemsize  # No row straddles a line more.
    rows = memory[start : start + size].reshape(-1, LANES)
    rows[network.HEADER, :MOST_HEADS] = layers.head_biases
    rows[network.HEADER, -1] = len(layers.second) // LANES
    rows[network.HEADS : network.SECOND_BIASES] = layers.heads.T
    rows[network.SECOND_BIASES] = layers.second_biases
    rows[network.SECOND_WEIGHTS : first_feature] = layers.second
    rows[first_feature:] = layers.first.reshape(-1, LANES)
    return rows
