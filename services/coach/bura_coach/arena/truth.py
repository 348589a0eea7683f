"""Whether each chance is true of its own position, by long playouts.

Calibration by bins cannot tell: errors in single positions average out there.
"""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bura_coach.arena.contest import Interval, in_processes
from bura_coach.arena.positions import played_hand
from bura_coach.engine.evaluating.evaluation import evaluate
from bura_coach.engine.evaluating.search import TO_THE_END
from bura_coach.engine.kernel.jit import Doubles
from bura_coach.engine.kernel.playouts import try_with_networks
from bura_coach.engine.knowledge.beliefs import Beliefs
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.playing.player import budget_for
from bura_rules.variants import Rules
from bura_rules.view import View, view_of

_MEMORY, _PLAYOUTS = 6, 2000
_RESAMPLES = 1000

ADVISED, ANOTHER, WAITING = KINDS = ("the advised move", "another move", "a waiting seat")


class Errors(NamedTuple):
    """Of chances that are not proved. They include the playouts' own, of about a point."""

    errors: Doubles
    margins: Doubles

    @property
    def root_mean_square(self) -> Interval:
        resampled = np.random.default_rng(0).choice(self.errors**2, (_RESAMPLES, len(self.errors)))
        low, high = np.percentile(resampled.mean(axis=1) ** 0.5, (2.5, 97.5))
        return Interval(float(np.mean(self.errors**2) ** 0.5), float(low), float(high))

    @property
    def covered(self) -> Interval:
        """The share that are within their stated margin."""
        return Interval.of((abs(self.errors) <= self.margins).astype(float).tolist(), (0, 1))


def played_out(
    view: View, moves: list[int], path: Path = model.SHIPPED, playouts: int = _PLAYOUTS
) -> list[float]:
    """The share of hands won after each move, when the policy plays every seat to the end.

    It asks neither value network, and has deals of its own, weighted by more plays than advice is.
    """
    assert view.hand is not None
    info_set = InfoSet(view, model.load(path), np.random.default_rng([len(view.hand.tricks), 1]))
    beliefs = Beliefs.of(info_set, 2 * playouts, _MEMORY)
    deals, nets = beliefs.deals[beliefs.picks(playouts, info_set.rng)], info_set.model.networks
    results = try_with_networks(nets, deals, np.array(moves), TO_THE_END, info_set.scratch)
    return list(map(float, info_set.own_share(results[..., 0]).mean(axis=0)))


def views_to_judge(rules: Rules, seed: int, number: int) -> list[View]:
    """Of the seat to act and of another, at turns of one hand. Every turn is as likely."""
    rng, seats = np.random.default_rng([number, seed]), rules.variant.seats
    views = []
    for match, move in played_hand(rules._replace(raises=False), seed, number).turns:
        if rng.random() < 2 / len(rules.deck):
            other = (move.seat + int(rng.integers(1, seats))) % seats
            views += [view_of(match, move.seat), view_of(match, other)]
    return views


def errors_by_kind(
    rules: Rules, hands: int, seed: int, jobs: int, path: Path = model.SHIPPED
) -> dict[str, Errors]:
    judged = in_processes(partial(_judged_hand, rules, seed, path), hands, jobs)
    rows = [row for hand in judged for row in hand]
    return {
        kind: Errors(*np.reshape([row[1:] for row in rows if row[0] == kind], (-1, 2)).T)
        for kind in KINDS
    }


def _judged_hand(
    rules: Rules, seed: int, path: Path, number: int
) -> list[tuple[str, float, float]]:
    rng, rows = np.random.default_rng([seed, number, 1]), []
    for view in views_to_judge(rules, seed, number):
        info_set = InfoSet(view, model.load(path))
        estimates = evaluate(info_set, budget_for(info_set)).moves
        first, *others = estimates
        judged = {ADVISED if info_set.plays else WAITING: first}
        if others:
            judged[ANOTHER] = others[rng.integers(len(others))]
        if judged := {kind: move for kind, move in judged.items() if estimates[move].error}:
            truths = played_out(view, list(judged.values()), path)
            for (kind, move), truth in zip(judged.items(), truths, strict=True):
                rows.append((kind, estimates[move].win_chance - truth, estimates[move].margin))
    return rows
