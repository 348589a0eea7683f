"""The CPU of one advice, from a view's message to the answer's, beside the last release's."""

import time
from collections.abc import Iterator

import numpy as np

from benchmarks.coach import SEED, released
from bura_coach.arena.contest import Interval
from bura_coach.arena.positions import played_hand
from bura_coach.engine import model
from bura_coach.engine.advice import advise
from bura_coach.engine.info_set import InfoSet
from bura_coach.messages import advice_message
from bura_rules.variants import Rules, Variant
from bura_rules.view import View, view_of
from bura_wire.views import view_from_proto, view_to_proto


def cost(variant: Variant, scale: float, jobs: int) -> Iterator[str]:
    """The two take turns on each view. A lower Brier score shows that one knows more."""
    rng = np.random.default_rng(SEED)
    rows: dict[str, list[tuple[float, ...]]] = {"to act": [], "waiting": []}
    for number in range(int(500 * scale)):
        hand = played_hand(Rules(variant), SEED, number)
        for match, move in hand.turns:
            if rng.random() < 1 / variant.seats / variant.hand_size:
                seat = (move.seat + int(rng.integers(2))) % variant.seats
                view, result = view_of(match, seat), abs(seat % 2 - hand.share)
                (ours, seconds), (theirs, before) = _advised(view), released.ask("advice", view)
                row = seconds, before, (ours - result) ** 2, (theirs - result) ** 2
                rows["to act" if seat in match.to_act else "waiting"].append(row)
    for who, measured in rows.items():
        seconds, before, ours, theirs = np.array(measured).T
        gain = Interval.of((theirs - ours).tolist(), (-1, 1))
        yield (
            f"{who}: {seconds.mean() * 1000:.1f} ms against {before.mean() * 1000:.1f}, "
            f"{seconds.sum() / before.sum():.0%}, over {len(measured)} views. Brier score "
            f"{ours.mean():.3f} against {theirs.mean():.3f} (± {gain.high - gain.mean:.3f})"
        )


def _advised(view: View) -> tuple[float, float]:
    sent, began = view_to_proto(view), time.thread_time()
    advice = advice_message(advise(InfoSet(view_from_proto(sent), model.load())))
    return advice.win_chance, time.thread_time() - began
