"""Gradient descent on one variant's networks, resumable from a checkpoint."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from bura_coach.engine.networks.model import VariantModel
from bura_coach.engine.networks.weights import Layers, Weights
from tools.training.networks import Network

_WARM_UP_STEPS = 100
_CHECKPOINT_SECONDS = 60


class Learner:
    def __init__(self, start: Weights, networks: dict[str, Network], checkpoint: Path) -> None:
        """Only `networks` learn. The others stay as they are at the `start`."""
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)
        self._start, self._checkpoint, self._step = start, checkpoint, 0
        self._networks = torch.nn.ModuleDict(networks)
        self._optimizer = torch.optim.Adam(self._networks.parameters(), eps=1e-7, fused=True)
        if checkpoint.exists():
            saved = torch.load(checkpoint)
            self._networks.load_state_dict(saved["networks"])
            self._optimizer.load_state_dict(saved["optimizer"])
            self._step = saved["step"]

    def steps(
        self, count: int, rate: float, seed: int
    ) -> Iterator[tuple[float, np.random.Generator]]:
        """For each step left, the share done and its randomness. The rate falls evenly to 0."""
        saved_at = time.monotonic()
        while self._step < count:
            done = self._step / count
            warmth = min(1, (self._step + 1) / _WARM_UP_STEPS)
            self._optimizer.param_groups[0]["lr"] = rate * warmth * (1 - done)
            yield done, np.random.default_rng([seed, self._step])
            self._step += 1
            if self._step == count or time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                self._save()
                saved_at = time.monotonic()

    def descend(self, loss: Tensor) -> None:
        self._optimizer.zero_grad()
        torch.autograd.backward(loss)
        self._optimizer.step()

    @property
    def weights(self) -> Weights:
        learned: dict[str, Layers] = {
            name: network.layers()
            for name, network in self._networks.items()
            if isinstance(network, Network)
        }
        return self._start._replace(networks=self._start.networks | learned)

    @property
    def model(self) -> VariantModel:
        return VariantModel.of(self.weights)

    def _save(self) -> None:
        parts = {"networks": self._networks.state_dict(), "optimizer": self._optimizer.state_dict()}
        unfinished = self._checkpoint.with_suffix(".part")
        torch.save(parts | {"step": self._step}, unfinished)
        unfinished.replace(self._checkpoint)
