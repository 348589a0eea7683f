"""How true the coach's chances are, in play with raises among mixed levels."""

from collections.abc import Iterator

from benchmarks.coach import SEED
from benchmarks.coach.strength import houses
from bura_coach.arena.calibration import Reliability, reliability
from bura_rules.variants import Rules, Variant


def calibration(variant: Variant, scale: float, jobs: int) -> Iterator[str]:
    found = reliability(Rules(variant), int(20_000 * scale), SEED, jobs)
    yield _in_words(found)
    yield "  ".join(f"{a:.1%} won {b:.1%}" for a, b in zip(found.given, found.won, strict=True))


def house_calibration(variant: Variant, scale: float, jobs: int) -> Iterator[str]:
    for rules in houses(variant):
        found = reliability(rules, int(2000 * scale), SEED, jobs)
        yield f"{rules.house.as_json()}: {_in_words(found)}"


def _in_words(found: Reliability) -> str:
    return (
        f"off by {found.error * 100:.1f} points where noise alone gives {found.noise * 100:.1f}, "
        f"worst bin {found.worst_bin * 100:.1f}, Brier score {found.brier_score:.3f}, "
        f"over {found.counts.sum():.0f} views"
    )
