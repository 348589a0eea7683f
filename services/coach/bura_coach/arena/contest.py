"""Two players meet on the same deals from both sides, so that the cards' luck mostly cancels."""

import multiprocessing
import signal
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from bura_coach.arena.functions import move_of
from bura_coach.arena.players import Agent, player_named
from bura_rules.fair_deal import Seeds
from bura_rules.match import Match
from bura_rules.stakes import TOP_STAKE
from bura_rules.variants import Rules, side_of
from bura_rules.view import view_of

T = TypeVar("T")

_Z_95 = 1.96


class Contest(NamedTuple):
    names: tuple[str, str]
    rules: Rules
    seed: int
    whole_matches: bool = False


class DealResult(NamedTuple):
    """For the first player, over both sides of one deal."""

    share: float
    points: float
    seconds: tuple[list[float], list[float]]
    """By player, the processor time of each decision."""


class Interval(NamedTuple):
    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, samples: list[float], bounds: tuple[float, float]) -> "Interval":
        mean = float(np.mean(samples))
        if len(samples) < 2:
            return cls(mean, *bounds)
        margin = _Z_95 * float(np.std(samples, ddof=1)) / len(samples) ** 0.5
        margin = max(margin, 3 / len(samples))  # A run of equal results does not prove certainty.
        return cls(mean, max(mean - margin, bounds[0]), min(mean + margin, bounds[1]))


def play_deals(contest: Contest, deals: int, jobs: int = 1) -> Iterator[DealResult]:
    """The results do not depend on `jobs`."""
    return in_processes(partial(play_deal, contest), deals, jobs)


def in_processes(work: Callable[[int], T], count: int, jobs: int) -> Iterator[T]:
    if jobs == 1:
        yield from map(work, range(count))
        return
    leave_ctrl_c_to_us = (signal.SIGINT, signal.SIG_IGN)
    with multiprocessing.get_context("spawn").Pool(jobs, signal.signal, leave_ctrl_c_to_us) as pool:
        yield from pool.imap(work, range(count), chunksize=max(1, min(20, count // 50)))


def play_deal(contest: Contest, number: int) -> DealResult:
    seeds = Seeds(f"arena {contest.seed} {number}".encode(), ())
    seconds: tuple[list[float], list[float]] = ([], [])
    share = points = 0.0
    for first_players_side in (0, 1):
        rng = np.random.default_rng([contest.seed, number])
        match = Match(contest.rules)
        while not match.hand or (contest.whole_matches and not match.is_over):
            deal = seeds.deal(
                contest.rules.amended_variant, match.hand_number + 1, match.next_leader
            )
            match = match.deal(deal)
            while match.to_act:
                player = side_of(match.to_act[0]) ^ first_players_side
                began = time.thread_time()
                match = _after_move(match, contest.names[player], rng)
                seconds[player].append(time.thread_time() - began)
        lead = match.score[first_players_side] - match.score[1 - first_players_side]
        share, points = share + (np.sign(lead) + 1) / 4, points + lead / 2
    return DealResult(share, points, seconds)


def summary_of(contest: Contest, results: list[DealResult]) -> dict[str, Any]:
    share = Interval.of([result.share for result in results], (0, 1))
    most = contest.rules.target - 1 + TOP_STAKE
    points = Interval.of([result.points for result in results], (-most, most))
    timings = [[s * 1000 for result in results for s in result.seconds[n]] or [0] for n in (0, 1)]
    return {
        "players": list(contest.names),
        "variant": contest.rules.variant.name,
        "deals": len(results),
        "unit": "matches" if contest.whole_matches else "hands",
        "raises": contest.rules.raises,
        "target": contest.rules.target,
        "house": contest.rules.house.as_json(),
        "seed": contest.seed,
        "win_rate": share.mean,
        "interval": [share.low, share.high],
        "points": points.mean,
        "points_interval": [points.low, points.high],
        "decision_ms": [{"mean": float(np.mean(ms)), "max": max(ms)} for ms in timings],
    }


@cache
def _player(name: str) -> Agent:
    return player_named(name)


def _after_move(match: Match, name: str, rng: np.random.Generator) -> Match:
    player = _player(name)
    return match.play(
        move_of(name, lambda view: player(view, rng), view_of(match, match.to_act[0]))
    )
