"""Whether ratings recover the true order of simulated players, and what farming can gain."""

import statistics
from collections import defaultdict
from collections.abc import Callable
from itertools import count, cycle, islice, permutations
from typing import Any

import numpy as np

from bura_players.ratings.model import Standing, after_match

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


class Site:
    """Rated matches whose results are arranged."""

    def __init__(self) -> None:
        self.standings: dict[str, Standing] = defaultdict(Standing)
        self._guests = count()

    def guest(self) -> str:
        return f"g{next(self._guests)}"

    def win(self, *seats: str) -> None:
        """The first seat's side wins."""
        after = after_match([self.standings[each] for each in seats], seats, 0, is_rated=True)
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


def farmed(scheme: Scheme, wins: int) -> Standing:
    scheme(site := Site(), wins)
    return site.standings["farmer"]


async def farming() -> dict[str, Any]:
    """The farmer's rating, and its score on the leaderboard, after so many wins."""
    return {
        scheme.__name__.replace("_", " "): {
            wins: [(standing := farmed(scheme, wins)).rating, standing.rank_score]
            for wins in (30, 1000)
        }
        for scheme in (*ON_PROVISIONAL, *_ON_SETTLED)
    }
