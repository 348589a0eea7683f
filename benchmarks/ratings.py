"""Whether ratings recover the true order of simulated players, how much a short match should
count, and what farming can gain."""

import statistics
from collections import defaultdict
from collections.abc import Callable
from itertools import count, cycle, islice, permutations
from typing import Any

import numpy as np

from benchmarks.round_robin import PLAYERS, win_rates
from bura_coach.engine.kernel.jit import Doubles
from bura_players.ratings.model import FULL_TARGET, Standing, after_match, length_weight
from bura_rules.variants import RATED_TARGETS, VARIANTS, Rules

_PLAYERS = 200
_REPORTED_AFTER = (10, 30, 100, 300)
_MIXED_PLAYERS, _MIXED_ROUNDS = 2400, 200
_SHORTEST = RATED_TARGETS[0]
_HABITS: dict[str, Callable[[bool, int], int]] = {
    "any length": lambda is_underdog, drawn: drawn,
    "short": lambda is_underdog, drawn: _SHORTEST,
    "short as the underdog": lambda is_underdog, drawn: _SHORTEST if is_underdog else FULL_TARGET,
    "full": lambda is_underdog, drawn: FULL_TARGET,
}
"""The target that a player chooses, given one that was drawn by lot."""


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
            after = after_match(
                [standings[each] for each in table], list(map(str, table)), winner, is_rated=True
            )
            for player, standing in zip(table, after, strict=True):
                standings[player] = standing
        if played in _REPORTED_AFTER:
            scores = np.array([each.rank_score for each in standings])
            ranks = [values.argsort().argsort().tolist() for values in (skills, scores)]
            figures[f"after {played}"] = round(statistics.correlation(*ranks), 2)
    return figures


async def lengths() -> dict[str, Any]:
    """What matches to each target say of skill, and ratings among players who choose theirs.

    A target's weight is the better side's log-odds of winning, as a share of those in a full match.
    It is measured among computer players, with raises and without sukhoi.
    """
    rates = {
        name: {target: win_rates(Rules(variant, target)) for target in RATED_TARGETS}
        for name, variant in VARIANTS.items()
    }
    pooled = {
        target: np.mean([each[target] for each in rates.values()], axis=0)
        for target in RATED_TARGETS
    }
    return {
        "measured": {name: _measured_weights(each) for name, each in rates.items()},
        "used": {target: round(length_weight(target), 2) for target in RATED_TARGETS},
        "weighted": _mix_lengths(pooled, is_weighted=True),
        "unweighted": _mix_lengths(pooled, is_weighted=False),
        "all full": _mix_lengths(dict.fromkeys(pooled, pooled[FULL_TARGET]), is_weighted=False),
    }


def _measured_weights(rates: dict[int, Doubles]) -> dict[int, float]:
    """The least-squares slope of each target's log-odds on a full match's."""
    log_odds = {target: np.log(each / (1 - each)).ravel() for target, each in rates.items()}
    full = log_odds[FULL_TARGET]
    return {target: round(each @ full / (full @ full), 2) for target, each in log_odds.items()}


def _mix_lengths(rates: dict[int, Doubles], is_weighted: bool) -> dict[str, Any]:
    """Anyone meets anyone, one of them chooses the target, and the result is drawn from the
    measured rates, so it owes nothing to the model. The figures are of the second half."""
    rng, habits = np.random.default_rng(1), list(_HABITS.values())
    standings, kinds = [Standing()] * _MIXED_PLAYERS, np.arange(_MIXED_PLAYERS) % len(PLAYERS)
    history, favourites = [], defaultdict(list)
    for played in range(_MIXED_ROUNDS):
        for chooser, other in rng.permutation(_MIXED_PLAYERS).reshape(-1, 2).tolist():
            before, ids = [standings[chooser], standings[other]], [str(chooser), str(other)]
            is_underdog = before[0].mu < before[1].mu
            habit = habits[chooser * len(habits) // _MIXED_PLAYERS]
            target = habit(is_underdog, RATED_TARGETS[rng.integers(len(RATED_TARGETS))])
            chance = rates[target][kinds[chooser], kinds[other]]
            rated_as = target if is_weighted else FULL_TARGET
            after = after_match(before, ids, int(rng.random() > chance), True, rated_as)
            standings[chooser], standings[other] = after
            if played >= _MIXED_ROUNDS // 2 and played % 10 == 0:
                chances = np.array([_priced_chance(before, rated_as), chance])
                favourites[target].append(1 - chances if is_underdog else chances)
        history.append([(each.rating, each.rank_score) for each in standings])
    means = np.mean(history[_MIXED_ROUNDS // 2 :], axis=0)
    by_habit = means.reshape(len(habits), -1, len(PLAYERS), 2).mean(axis=1)
    gains = (by_habit - by_habit[-1]).round().astype(int)
    return {
        "favourite's chance, priced and true": {
            target: np.mean(favourites[target], axis=0).round(3).tolist() for target in rates
        },
        "rating and score over those who choose full matches, strongest first": dict(
            zip(_HABITS, gains[:-1].tolist(), strict=False)
        ),
    }


def _priced_chance(pair: list[Standing], target: int) -> float:
    """The first's chance at which a match is worth nothing to its rating, ceilings aside."""
    pair = [Standing(mu=each.mu - max(pair[0].mu, pair[1].mu), sigma=each.sigma) for each in pair]
    won, lost = (after_match(pair, "ab", side, True, target)[0].mu for side in (0, 1))
    return (pair[0].mu - lost) / (won - lost)


class Site:
    """Rated matches whose results are arranged."""

    def __init__(self, target: int = FULL_TARGET) -> None:
        self._target = target
        self.standings: dict[str, Standing] = defaultdict(Standing)
        self._guests = count()

    def guest(self) -> str:
        return f"g{next(self._guests)}"

    def win(self, *seats: str) -> None:
        """The first seat's side wins."""
        after = after_match([self.standings[each] for each in seats], seats, 0, True, self._target)
        self.standings.update(zip(seats, after, strict=True))

    def ring(self) -> list[str]:
        """Six accounts that have played each other until none is provisional."""
        members = [self.guest() for _ in range(6)]
        for pair in permutations(members, 2):
            self.win(*pair)
        return members

    def pumped(self, depth: int, wins: int) -> str:
        """An account that has beaten that many, each pumped in the same way."""
        account = self.guest()
        for _ in range(wins if depth else 0):
            self.win(account, self.pumped(depth - 1, wins))
        return account


def new_guests(site: Site, wins: int) -> None:
    for _ in range(wins):
        site.win("farmer", site.guest())


def one_guest(site: Site, wins: int) -> None:
    for _ in range(wins):
        site.win("farmer", "guest")


def pyramid(site: Site, wins: int) -> None:
    """Of guests who have beaten guests who have beaten guests."""
    for _ in range(wins):
        site.win("farmer", site.pumped(depth=2, wins=3))


def guest_in_each_pair(site: Site, wins: int) -> None:
    """In two against two, a new guest resigns for a partner with a settled rating."""
    for partner in islice(cycle(site.ring()), wins):
        site.win("farmer", site.guest(), site.guest(), partner)


def one_settled_friend(site: Site, wins: int) -> None:
    friend = site.ring()[0]
    for _ in range(wins):
        site.win("farmer", friend)


def settled_ring(site: Site, wins: int) -> None:
    for member in islice(cycle(site.ring()), wins):
        site.win("farmer", member)


def settled_puppets(site: Site, wins: int) -> None:
    """Each has first beaten ten guests, and so is not provisional."""
    for _ in range(wins):
        site.win("farmer", site.pumped(depth=1, wins=10))


def seasoned_puppets(site: Site, wins: int) -> None:
    """Ten of them, each made sure by 100 matches with guests, a third of which it lost."""
    puppets = [site.guest() for _ in range(10)]
    for puppet in puppets:
        for number in range(100):
            site.win(*(puppet, site.guest())[:: 1 if number % 3 < 2 else -1])
    for puppet in islice(cycle(puppets), wins):
        site.win("farmer", puppet)


Scheme = Callable[[Site, int], None]
ON_PROVISIONAL: tuple[Scheme, ...] = (new_guests, one_guest, pyramid, guest_in_each_pair)
_ON_SETTLED: tuple[Scheme, ...] = (
    one_settled_friend,
    settled_ring,
    settled_puppets,
    seasoned_puppets,
)


def farmed(scheme: Scheme, wins: int, target: int = FULL_TARGET) -> Standing:
    scheme(site := Site(target), wins)
    return site.standings["farmer"]


async def farming() -> dict[str, Any]:
    """The farmer's rating, and its score on the leaderboard, after so many wins."""
    return {
        scheme.__name__.replace("_", " "): {
            f"{wins} to {target}": [(last := farmed(scheme, wins, target)).rating, last.rank_score]
            for wins, target in ((30, FULL_TARGET), (1000, FULL_TARGET), (1000, _SHORTEST))
        }
        for scheme in (*ON_PROVISIONAL, *_ON_SETTLED)
    }
