"""Training examples, as the kernel writes them: sparse rows of binary features, with targets."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bura_coach.engine.kernel.jit import Floats, Ints, inner
from bura_coach.engine.kernel.scratch import MOST_FEATURES

TARGETS = 4


class Examples(NamedTuple):
    features: NDArray[np.int32]
    offsets: NDArray[np.int32]
    """Where each row's features start, and last where they end."""
    targets: Floats
    size: Ints
    """One number: how many rows there are."""

    @classmethod
    def with_room_for(cls, rows: int) -> "Examples":
        features, offsets = np.zeros(rows * MOST_FEATURES, np.int32), np.zeros(rows + 1, np.int32)
        return cls(features, offsets, np.zeros((rows, TARGETS), np.float32), np.zeros(1, np.int64))

    def taken(self) -> "Examples":
        """What has been written, which holds until the kernel writes again."""
        rows, self.size[0] = int(self.size[0]), 0
        features = self.features[: self.offsets[rows]]
        return Examples(features, self.offsets[: rows + 1], self.targets[:rows], np.array([rows]))


@inner
def add_example(examples: Examples, features: Ints, start: int, end: int) -> int:
    """Returns its row, whose targets are 0."""
    row = int(examples.size[0])
    place = examples.offsets[row]
    for index in range(start, end):
        examples.features[place + index - start] = features[index]
    for target in range(TARGETS):
        examples.targets[row, target] = 0
    examples.offsets[row + 1], examples.size[0] = place + end - start, row + 1
    return row
