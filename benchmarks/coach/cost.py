"""The CPU of one advice, from a view's message to the answer's, beside the last release's."""

import time
from collections.abc import Iterator

import numpy as np

from benchmarks.coach import SEED, released
from bura.v1 import game_pb2
from bura_coach.arena.positions import played_hand
from bura_coach.engine.advising.advice import advise
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.messages import advice_message
from bura_rules.variants import Rules, Variant
from bura_rules.view import View, view_of
from bura_wire.views import view_from_proto, view_to_proto


def cost(variant: Variant, scale: float, jobs: int) -> Iterator[str]:
    """The two take turns on each view. Every seat asks on every turn, as the web table does."""
    rng = np.random.default_rng(SEED)
    times: dict[str, list[tuple[float, float]]] = {"to act": [], "waiting": []}
    for number in range(int(500 * scale)):
        for match, _ in played_hand(Rules(variant), SEED, number).turns:
            if rng.random() < 1 / variant.seats / variant.hand_size:
                for seat in range(variant.seats):
                    view = view_of(match, seat)
                    pair = _seconds_to_advise(view), released.seconds_to_advise(view)
                    times["to act" if seat in match.to_act else "waiting"].append(pair)
    times["every seat"] = times["to act"] + times["waiting"]
    for who, pairs in times.items():
        ours, theirs = np.array(pairs).T.tolist()
        yield (
            f"{who}: {np.mean(ours) * 1000:.2f} ms, {released.ratio_of(ours, theirs)}, "
            f"over {len(pairs)} views"
        )


def _seconds_to_advise(view: View) -> float:
    sent, began = view_to_proto(view).SerializeToString(), time.thread_time()
    advice_message(advise(InfoSet(view_from_proto(game_pb2.View.FromString(sent)), model.load())))
    return time.thread_time() - began
