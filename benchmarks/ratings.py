"""Whether ratings recover the true order of simulated players."""

import statistics
from typing import Any

import numpy as np

from bura_matchmaker.standings.ratings import Standing, after_match

_PLAYERS = 200
_REPORTED_AFTER = (10, 30, 100, 300)


async def recovery() -> dict[str, Any]:
    return {"one against one": _simulate(2), "two against two": _simulate(4)}


def _simulate(seats: int) -> dict[str, float]:
    """Spearman's correlation. A side a standard deviation better wins 73% of its matches."""
    rng = np.random.default_rng(1)
    skills, standings = rng.normal(size=_PLAYERS), [Standing()] * _PLAYERS
    figures = {}
    for played in range(1, _REPORTED_AFTER[-1] + 1):
        ratings = np.array([each.rating for each in standings])
        queue = np.argsort(ratings + rng.normal(0, 150, _PLAYERS))  # Near ratings meet.
        for table in queue.reshape(-1, seats):
            rng.shuffle(table)
            skill_gap = skills[table[1::2]].mean() - skills[table[::2]].mean()
            winner = int(rng.random() < 1 / (1 + np.exp(-skill_gap)))
            after = after_match([standings[each] for each in table], winner, is_rated=True)
            for player, standing in zip(table, after, strict=True):
                standings[player] = standing
        if played in _REPORTED_AFTER:
            scores = np.array([each.rank_score for each in standings])
            ranks = [values.argsort().argsort().tolist() for values in (skills, scores)]
            figures[f"after {played}"] = round(statistics.correlation(*ranks), 2)
    return figures
