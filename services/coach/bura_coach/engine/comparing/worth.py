"""What each part of a position is worth: a logistic model of the critic, on named quantities.

`tools.causes.fit` fits its weights, by variant and by how much of the stock is left.
"""

import json
from bisect import bisect_left
from enum import Enum, auto
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bura_coach.engine.comparing.trick_ends import TrickEnds
from bura_coach.engine.kernel.jit import Doubles
from bura_rules.cards import Rank

WEIGHTS = Path(__file__).with_name("weights.json")
STAGES = (0, 1, 2, 4, 7)
"""The most rounds of drawing left in each stage but the last."""


class Part(Enum):
    """What a gap is split into."""

    POINTS = auto()
    OUR_GOAL = auto()
    THEIR_GOAL = auto()
    LEAD = auto()
    FACE_UP_TRUMP = auto()
    TRUMPS = auto()
    HIGH_CARDS = auto()
    SUITS = auto()
    BURA = auto()
    MALYUTKA = auto()
    THEIR_TRUMPS = auto()
    THEIR_CARDS = auto()
    THEIR_BURA = auto()
    PARTNERS_TRUMPS = auto()
    PARTNERS_CARDS = auto()


OF_A_SIDE = {
    "points": Part.POINTS,
    "points squared": Part.POINTS,
    "points over the goal": Part.POINTS,
    "at the goal": Part.OUR_GOAL,
    "lead": Part.LEAD,
    "lead with one round left": Part.LEAD,
    "lead with no stock": Part.LEAD,
    "face-up trump": Part.FACE_UP_TRUMP,
    "face-up trump's height": Part.FACE_UP_TRUMP,
}
OF_A_HAND = {
    "trumps": Part.TRUMPS,
    "trumps' height": Part.TRUMPS,
    "trumps' points": Part.TRUMPS,
    "top trumps": Part.TRUMPS,
    "pairs of trumps": Part.TRUMPS,
    "plain height": Part.HIGH_CARDS,
    "plain points": Part.HIGH_CARDS,
    "top plain cards": Part.HIGH_CARDS,
    "cards with a suit mate": Part.SUITS,
    "pairs in a suit": Part.SUITS,
    "points in a long suit": Part.SUITS,
    "bura": Part.BURA,
    "malyutka": Part.MALYUTKA,
}
"""Of the cards kept, before the draw. Each has a second weight, added for the seat that leads."""

NAMES = [*OF_A_SIDE, *OF_A_HAND, *(f"{name}, leading" for name in OF_A_HAND)]

_HEIGHT = np.linspace(1, 0, len(Rank), dtype=np.float32)
_POINTS = np.array([rank.points / 10 for rank in Rank], np.float32)
_SIGNS = np.array([1, -1, 1, -1])


class Quantities(NamedTuple):
    """By deal."""

    sides: Doubles
    """By side, and as in `OF_A_SIDE`."""
    hands: Doubles
    """By seat, and as in `OF_A_HAND`."""
    leads: Doubles
    """By seat: 1 for the one that leads next."""

    @classmethod
    def of(cls, ends: TrickEnds) -> "Quantities":
        leads = ends.taker[:, None] == np.arange(ends.rules.variant.seats)
        return cls(_of_sides(ends), _of_hands(ends), leads.astype(float))

    @property
    def inputs(self) -> Doubles:
        """As in `NAMES`: our side's less the other's."""
        signs = _SIGNS[: self.leads.shape[1]]
        leading = np.einsum("ds,dsq->dq", self.leads * signs, self.hands)
        return np.hstack([_SIGNS[:2] @ self.sides, signs @ self.hands, leading])


def stage_of(ends: TrickEnds) -> int:
    return bisect_left(STAGES, ends.stock_size // ends.rules.variant.seats)


def chance_at(log_odds: Doubles) -> Doubles:
    chances: Doubles = (1 + np.tanh(log_odds / 2)) / 2
    return chances


def split(better: TrickEnds, worse: TrickEnds) -> dict[Part, float]:
    """The chance that each part adds to the first move. They sum to the model's own gap."""
    weights = _weights()[better.rules.variant.name][stage_of(better)]
    of_side, of_hand, of_leader = np.split(weights, [len(OF_A_SIDE), -len(OF_A_HAND)])
    first, second = Quantities.of(better), Quantities.of(worse)
    odds = first.inputs @ weights, second.inputs @ weights
    chances = [
        np.where(ends.is_cut_short, ends.is_ours, chance_at(each))
        for ends, each in zip((better, worse), odds, strict=True)
    ]
    is_cut_short = better.is_cut_short | worse.is_cut_short
    # Each deal's change in chance is shared out as its change in log-odds is.
    is_flat = np.abs(odds[0] - odds[1]) < 1e-6
    secant = (chances[0] - chances[1]) / np.where(is_flat, 1, odds[0] - odds[1])
    slope = np.where(is_flat, chances[0] * (1 - chances[0]), secant) * ~is_cut_short / len(secant)

    parts = dict.fromkeys(Part, 0.0)
    parts[Part.THEIR_BURA] = float(np.mean((chances[0] - chances[1]) * is_cut_short))
    by_side = np.tensordot(slope, first.sides - second.sides, 1) * of_side * _SIGNS[:2, None]
    for side, row in enumerate(by_side.tolist()):
        for part, worth in zip(OF_A_SIDE.values(), row, strict=True):
            parts[Part.THEIR_GOAL if side and part is Part.OUR_GOAL else part] += worth
    # A hand's extra worth to the leader is a product, so each factor meets the other's mean.
    signs = _SIGNS[: first.leads.shape[1]]
    per_unit = of_hand + (first.leads + second.leads)[..., None] / 2 * of_leader
    by_seat = np.tensordot(slope, (first.hands - second.hands) * per_unit, 1) * signs[:, None]
    for seat, row in enumerate(by_seat.tolist()):
        for part, worth in zip(OF_A_HAND.values(), row, strict=True):
            parts[_as_held_by(seat, part)] += worth
    to_leader = (first.hands + second.hands) / 2 @ of_leader
    parts[Part.LEAD] += float(slope @ ((first.leads - second.leads) * to_leader) @ signs)
    return parts


def _as_held_by(seat: int, part: Part) -> Part:
    if seat % 2:
        return {Part.TRUMPS: Part.THEIR_TRUMPS, Part.BURA: Part.THEIR_BURA}.get(
            part, Part.THEIR_CARDS
        )
    if seat:
        return Part.PARTNERS_TRUMPS if part in (Part.TRUMPS, Part.BURA) else Part.PARTNERS_CARDS
    return part


def _of_sides(ends: TrickEnds) -> Doubles:
    variant, goal = ends.rules.variant, ends.goal
    way = np.minimum(ends.piles / goal, 1)
    lead = np.stack([ends.is_ours, ~ends.is_ours], axis=1)
    face_up = np.stack([ends.draws_face_up[:, side::2].any(axis=1) for side in (0, 1)], axis=1)
    columns = (
        way,
        way**2,
        np.clip(ends.piles - goal, 0, 10) / 10,
        ends.at_goal,
        lead,
        lead & (ends.stock_left == variant.seats)[:, None],
        lead & (ends.stock_left == 0)[:, None],
        face_up,
        face_up * _HEIGHT[ends.trump_card.rank],
    )
    return np.stack(columns, axis=2)


def _of_hands(ends: TrickEnds) -> Doubles:
    trump, kept = ends.trump_card.suit, ends.kept.astype(np.float32)
    live = ends.stock | ends.kept.any(axis=1)
    live[:, trump, ends.trump_card.rank] |= ends.stock_size > 0
    is_top = ends.kept & ~np.logical_or.accumulate(live[:, None] & ~ends.kept, axis=3)
    sizes, heights, points, tops = kept.sum(axis=3), kept @ _HEIGHT, kept @ _POINTS, is_top.sum(3)
    pairs, is_plain = sizes * (sizes - 1) / 2, (np.arange(sizes.shape[2]) != trump).astype(float)
    columns = (
        *(each[..., trump] for each in (sizes, heights, points, tops, pairs)),
        *(each @ is_plain for each in (heights, points, tops)),
        *(each @ is_plain for each in (np.maximum(sizes - 1, 0), pairs, points * (sizes > 1))),
        *ends.full_hands,
    )
    return np.stack(columns, axis=2)


@cache
def _weights() -> dict[str, Doubles]:
    """By variant, and then by stage and name."""
    stored = json.loads(WEIGHTS.read_text())
    return {variant: np.array([each[name] for name in NAMES]).T for variant, each in stored.items()}
