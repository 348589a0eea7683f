"""Whether each chance is true of its own position, what is certain is proved, and the suits'
names do not matter."""

from collections import Counter
from collections.abc import Iterator

from benchmarks.coach import SEED
from benchmarks.coach.calls import share_of
from bura_coach.arena.truth import errors_by_kind
from bura_coach.engine.advising.advice import advise
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_rules.variants import FIVE_CARD, Rules, Variant
from bura_rules.view import view_of
from tests.support.games import renamed_matches
from tests.support.last_rounds import last_rounds, refereed


def truth(variant: Variant, scale: float, jobs: int) -> Iterator[str]:
    """Against playouts in which the policy plays every seat to the end, with no raises. They ask
    neither value network, and have deals of their own."""
    for kind, found in errors_by_kind(Rules(variant), int(600 * scale), SEED, jobs).items():
        error, covered = found.root_mean_square, found.covered
        yield (
            f"{kind}: off by {error.mean * 100:.1f} points ({error.low * 100:.1f} to "
            f"{error.high * 100:.1f}), and within its margin {covered.mean:.0%} of the time "
            f"({covered.low:.0%} to {covered.high:.0%}), over {len(found.errors)} views"
        )


def certain(variant: Variant, scale: float, jobs: int) -> Iterator[str]:
    """Moves in the stock's last round, which a referee tries on every layout by the rules."""
    if variant is not FIVE_CARD:
        return
    found = Counter[tuple[float | None, float | None]]()
    for match in last_rounds(range(SEED, SEED + int(120 * scale)), stock=2):
        advice = advise(InfoSet(view_of(match, match.hand.turn), model.load()))
        shown = {m.move: None if m.estimate.error else m.estimate.win_chance for m in advice.moves}
        found.update((right, shown[move]) for move, right in refereed(match, match.hand.turn))
    wins = sum(count for (right, _), count in found.items() if right == 1)
    wrong = sum(count for (right, given), count in found.items() if given not in (None, right))
    yield f"provable wins that are shown as certain: {share_of(found[1, 1], wins)}"
    yield f"moves that are falsely shown as certain: {share_of(wrong, found.total())}"


def suits(variant: Variant, scale: float, jobs: int) -> Iterator[str]:
    changed, count = 0, int(300 * scale)
    for seed in range(SEED, SEED + count):
        *matches, renamed = renamed_matches(variant, seed)
        ours, theirs = (advise(InfoSet(view_of(m, m.to_act[0]), model.load())) for m in matches)
        changed += {renamed(each.move): each.estimate for each in ours.moves} != {
            each.move: each.estimate for each in theirs.moves
        }
    yield f"renaming the suits changes a chance in {share_of(changed, count)}"
