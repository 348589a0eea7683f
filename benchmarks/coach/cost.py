"""The CPU of one advice, from a view's message to the answer's."""

import time
from collections.abc import Iterator

import numpy as np

from benchmarks.coach import SEED
from bura_coach.arena.positions import played_hand
from bura_coach.engine.advising.advice import advise
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.messages import advice_message
from bura_rules.variants import Rules, Variant
from bura_rules.view import View, view_of
from bura_wire.views import view_from_proto, view_to_proto


def cost(variant: Variant, scale: float, jobs: int) -> Iterator[str]:
    rng = np.random.default_rng(SEED)
    times: dict[str, list[float]] = {"to act": [], "waiting": []}
    for number in range(int(500 * scale)):
        for match, move in played_hand(Rules(variant), SEED, number).turns:
            if rng.random() < 1 / variant.seats / variant.hand_size:
                seat = (move.seat + int(rng.integers(2))) % variant.seats
                who = "to act" if seat in match.to_act else "waiting"
                times[who].append(_seconds_to_advise(view_of(match, seat)))
    for who, seconds in times.items():
        yield f"{who}: {np.mean(seconds) * 1000:.1f} ms, over {len(seconds)} views"


def _seconds_to_advise(view: View) -> float:
    sent, began = view_to_proto(view), time.thread_time()
    advice_message(advise(InfoSet(view_from_proto(sent), model.load())))
    return time.thread_time() - began
