"""Bura as an environment for reinforcement learning. docs/building/environment.md is its manual."""

from typing import TYPE_CHECKING, Any

from bura_coach.env.batch import Batch, BatchEnv
from bura_coach.env.layout import ACTION_COUNT, FIELDS, OBSERVATION_HIGH, OBSERVATION_SIZE, Action
from bura_coach.env.terms import HouseChoices, rules_of
from bura_coach.env.views import action_of, mask_of, move_of, observation_of

if TYPE_CHECKING:
    from pettingzoo import AECEnv

__all__ = [
    "ACTION_COUNT",
    "FIELDS",
    "OBSERVATION_HIGH",
    "OBSERVATION_SIZE",
    "Action",
    "Batch",
    "BatchEnv",
    "action_of",
    "mask_of",
    "move_of",
    "observation_of",
    "pettingzoo_env",
]


def pettingzoo_env(
    variant: str = "three-card",
    house: HouseChoices = None,
    *,
    raises: bool = True,
    whole_match: bool = False,
    target: int = 11,
    sukhoi: bool = False,
    render_mode: str | None = None,
) -> "AECEnv[str, Any, Any]":
    """One game for PettingZoo's turn-based API. An episode is a hand, or else a whole match."""
    try:
        from bura_coach.env.aec import BuraEnv
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"pettingzoo_env needs {error.name}. In Bura's source, run: pip install '.[rl]'",
            name=error.name,
        ) from None
    rules = rules_of(variant, house, raises, target, sukhoi)
    return BuraEnv(rules, whole_match, render_mode).wrapped()
